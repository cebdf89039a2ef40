// Which transcripts to believe.
import type { Glyph, Transcript } from './transcribe.ts'

/** The reader may be sure of a character, or sure that it is foreign. */
const belief = ({ chance, foreign }: Glyph): number => Math.max(chance, foreign)
const meanChance = ({ glyphs }: Transcript): number => glyphs.reduce((sum, glyph) => sum + belief(glyph), 0) / (glyphs.length || 1)

/** Icons and textures come out as a character or two that the reader does not believe in. */
const isNoise = (transcript: Transcript): boolean => meanChance(transcript) < (transcript.glyphs.length <= 2 ? 0.6 : 0.35)

const extent = ({ glyphs, stretch }: Transcript): [number, number] => [glyphs[0]!.x - 0.25 * stretch.size, glyphs.at(-1)!.x + 0.25 * stretch.size]
const middleAt = ({ stretch }: Transcript, x: number): number => stretch.middle + stretch.slope * (x - stretch.left)

/** About how many characters it has right. */
const worth = ({ glyphs }: Transcript): number => glyphs.reduce((sum, glyph) => sum + belief(glyph) ** 4, 0)

/** A large false glyph between two small lines is covered by them, though its centre is not. */
function covers(winner: Transcript, loser: Transcript, x: number): boolean {
  const [left, right] = extent(winner)
  const reach = Math.max(0, loser.stretch.size - 1.5 * winner.stretch.size)
  return x > left - reach && x < right + reach && Math.abs(middleAt(winner, x) - middleAt(loser, x)) < 0.55 * Math.max(winner.stretch.size, loser.stretch.size)
}

const SHELF_HEIGHT = 64

function shelvesOf(transcript: Transcript): number[] {
  const ends = extent(transcript).map(x => middleAt(transcript, x))
  const reach = 0.55 * transcript.stretch.size
  const [first, last] = [Math.floor((Math.min(...ends) - reach) / SHELF_HEIGHT), Math.floor((Math.max(...ends) + reach) / SHELF_HEIGHT)]
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
}

/** Text can be found twice: at two scales, or on a seam. Each spot goes to the best transcript that claims it. */
export function chooseTranscripts(transcripts: Transcript[]): Transcript[] {
  const ranked = transcripts.filter(transcript => !isNoise(transcript)).map(transcript => ({ transcript, worth: worth(transcript) }))
  const shelves = new Map<number, Transcript[]>()
  const chosen: Transcript[] = []
  for (const { transcript } of ranked.sort((a, b) => b.worth - a.worth)) {
    const own = shelvesOf(transcript)
    const rivals = own.flatMap(shelf => shelves.get(shelf) ?? [])
    const rest = { ...transcript, glyphs: transcript.glyphs.filter(({ x }) => !rivals.some(rival => covers(rival, transcript, x))) }
    if (2 * rest.glyphs.length <= transcript.glyphs.length || isNoise(rest)) continue
    chosen.push(rest)
    for (const shelf of own) shelves.set(shelf, [...(shelves.get(shelf) ?? []), rest])
  }
  return chosen.sort((a, b) => a.stretch.middle - b.stretch.middle || a.stretch.left - b.stretch.left)
}
