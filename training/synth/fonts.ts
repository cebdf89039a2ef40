import { basename } from 'node:path'
import { assetFiles } from '../assets.ts'
import { HANDWRITING_FONTSOURCE, MONOSPACE_FONTSOURCE, PROPORTIONAL_FONTSOURCE } from '../sources.ts'
import { bitmapFace, type Face, outlineFace } from './face.ts'
import type { Random } from './random.ts'

export type Kind = 'mono' | 'proportional' | 'chinese' | 'handwriting'
/** Kind, how often it is drawn, package, and the files of the family in it. */
type Family = [Kind, number, string, RegExp?]

/** Never trained on. Validation pages use these alone, so that they measure fonts that the networks have not seen. */
const HELD_OUT = /red-hat-mono|mononoki|commit-mono|public-sans|cantarell|lora|gbsn00lp|indie-flower/
/** These look most like the system fonts of Windows and macOS, which are not open. */
const FAVOURED = /cascadia|source-code|inconsolata|roboto-mono|geist|ubuntu|source-sans|hind|istok|plex|victor/

export const WITH_LIGATURES: RegExp = /cascadia-code|firacode|jetbrains-mono|victor-mono/

const fontsource = (kind: Kind, names: string[]): Family[] =>
  names.map(name => [kind, FAVOURED.test(name) ? 2.5 : 1, `@fontsource/${name}`, /-latin-[3-7]00-(normal|italic)\.woff$/])

const FAMILIES: Family[] = [
  ...fontsource('mono', MONOSPACE_FONTSOURCE),
  ...fontsource('proportional', PROPORTIONAL_FONTSOURCE),
  ...fontsource('handwriting', HANDWRITING_FONTSOURCE),
  ...['anonymous-pro', 'fantasque-sans', 'mononoki', 'hermit', 'agave'].map((name): Family => ['mono', 1, `fonts-${name}`]),
  ['mono', 1.5, '@fontsource/victor-mono', /-latin-[45]00-italic\.woff$/],
  ['mono', 2.5, '@fontsource/cascadia-code', /-latin-[3-7]00-(normal|italic)\.woff$/],
  ['mono', 7, 'fonts-dejavu-core', /Mono/], ['mono', 1, 'fonts-dejavu-extra', /Mono/], ['mono', 4, 'fonts-liberation2', /Mono/],
  ['mono', 5, 'fonts-firacode'], ['mono', 5, 'fonts-jetbrains-mono'], ['mono', 2, 'fonts-hack'], ['mono', 2, 'fonts-inconsolata'],
  ['mono', 1, 'fonts-go', /Mono/], ['mono', 1, 'fonts-monoid', /Monoid-/], ['mono', 1.5, 'fonts-urw-base35', /NimbusMono/],
  ['mono', 0.5, 'fonts-cmu', /cmuntt/], ['mono', 1, 'fonts-paratype', /PTM/], ['mono', 1, 'fonts-oxygen', /Mono/],
  ['mono', 1.5, 'fonts-nanum', /Coding/], ['mono', 1, 'fonts-freefont-ttf', /Mono/],
  ...['cantarell', 'lato', 'clear-sans', 'crosextra-caladea', 'sil-charis', 'comic-neue'].map((name): Family => ['proportional', 1, `fonts-${name}`]),
  ['proportional', 9, 'fonts-inter'], ['proportional', 5, 'fonts-roboto-unhinted', /Roboto-/], ['proportional', 6, 'fonts-open-sans', /Sans-(?!Cond)/],
  ['proportional', 6, 'fonts-liberation2', /Sans/], ['proportional', 3, 'fonts-liberation2', /Serif/], ['proportional', 1, 'fonts-liberation', /Sans/],
  ['proportional', 3, 'fonts-dejavu-core', /Sans(?!Mono)/], ['proportional', 1, 'fonts-dejavu-core', /Serif/], ['proportional', 3, 'fonts-wine', /tahoma/],
  ['proportional', 5, 'fonts-noto-core', /NotoSans-/], ['proportional', 1.5, 'fonts-noto-core', /NotoSerif-/], ['proportional', 3, 'fonts-crosextra-carlito'],
  ['proportional', 3, 'fonts-urw-base35', /NimbusSans-/], ['proportional', 2, 'fonts-urw-base35', /NimbusRoman|C059|P052/],
  ['proportional', 1.5, 'fonts-cmu', /cmun(rm|bx|ti)/], ['proportional', 1, 'fonts-linuxlibertine', /Libertine_R/], ['proportional', 1, 'fonts-paratype', /PTS/],
  ['proportional', 1, 'fonts-nanum', /Barun/],
  ['chinese', 9, 'fonts-noto-cjk', /Sans/], ['chinese', 4, 'fonts-noto-cjk-extra', /Sans/], ['chinese', 2.5, 'fonts-noto-cjk', /Serif/],
  ['chinese', 1, 'fonts-noto-cjk-extra', /Serif/], ['chinese', 5, '@ibm/plex-sans-sc', /complete\/woff\/hinted\/.*(Regular|Medium|Light|Bold)\.woff$/],
  ['chinese', 4, 'fonts-wqy-microhei'], ['chinese', 3, 'fonts-wqy-zenhei'], ['chinese', 1, 'fonts-droid-fallback', /Full/],
  ['chinese', 2, 'fonts-arphic-uming'], ['chinese', 1, 'fonts-arphic-ukai'], ['chinese', 1, 'fonts-arphic-gbsn00lp'],
  ['chinese', 1, 'fonts-lxgw-wenkai', /Kai-/], ['chinese', 0.3, 'fonts-smiley-sans'], ['chinese', 1, 'fonts-babelstone-han'], ['chinese', 0.5, 'fonts-cwtex-yen'],
  ...['zcool-xiaowei', 'zcool-qingke-huangyou', 'ma-shan-zheng'].map((name): Family => ['chinese', 0.2, `@fontsource/${name}`, /chinese-simplified-400-normal\.woff$/]),
]

/** Kind, package, file and size in pixels. */
const BITMAPS: [Kind, string, string, number][] = [
  ['chinese', 'xfonts-wqy', 'wenquanyi_9pt', 12], ['chinese', 'xfonts-wqy', 'wenquanyi_9pt', 12], ['chinese', 'xfonts-wqy', 'wenquanyi_10pt', 13],
  ['chinese', 'xfonts-wqy', 'wenquanyi_13px', 14], ['chinese', 'xfonts-wqy', 'wenquanyi_11pt', 15], ['chinese', 'xfonts-wqy', 'wenquanyi_12pt', 16],
  ['mono', 'xfonts-base', '6x12', 12], ['mono', 'xfonts-base', '6x13', 12], ['mono', 'xfonts-base', '7x14', 14], ['mono', 'xfonts-base', '8x13', 13],
  ['mono', 'xfonts-base', '9x18', 16], ['mono', 'xfonts-terminus', 'ter-u16n_unicode', 16], ['mono', 'xfonts-terminus', 'ter-u16b_unicode', 16],
  ['mono', 'xfonts-terminus', 'ter-u12n_unicode', 12], ['mono', 'xfonts-75dpi', 'courR14', 14],
  ['proportional', 'xfonts-75dpi', 'helvR10', 11], ['proportional', 'xfonts-75dpi', 'helvR12', 12], ['proportional', 'xfonts-75dpi', 'helvB12', 12],
  ['proportional', 'xfonts-75dpi', 'timR14', 14], ['proportional', 'xfonts-75dpi', 'luRS12', 12],
]

const listings = new Map<string, string[]>()
function files(name: string, pattern = /./): string[] {
  if (!listings.has(name)) listings.set(name, assetFiles(name, /\.([ot]tf|ttc|woff|pcf)$/))
  return listings.get(name)!.filter(path => pattern.test(path))
}

export const faceIn = (name: string, pattern?: RegExp): Face => outlineFace(files(name, pattern)[0]!)

export interface Variant {
  bold?: boolean
  italic?: boolean
  /** Light or medium, in place of regular. */
  unusual?: boolean
}

function mismatch(path: string, { bold = false, italic = false, unusual = false }: Variant): number {
  const name = basename(path)
  const isBold = /bold|black|-[67]00|bd\.|[ _]R?BI?\.|-b-|75F|76F|bx/i.test(name)
  const isItalic = /italic|oblique|[ _]R?[BZ]?I\.|6F|cmunti/i.test(name)
  const isExtreme = /thin|hairline|extra|black|heavy/i.test(name)
  return 2 * Number(isBold !== bold) + 3 * Number(isItalic !== italic) + Number(/light|medium|-[35]00/i.test(name) !== unusual)
    + Number(isExtreme && !unusual)
}

/** Picks a family, and returns the way to get its variants. */
export function pickFamily(random: Random, kind: Kind, heldOut: boolean, names: RegExp = /./): (variant: Variant) => Face {
  const allowed = FAMILIES.filter(family => family[0] === kind && HELD_OUT.test(family[2]) === heldOut && names.test(family[2]))
  const [, , name, pattern] = random.weighted(allowed.map(family => [family[1], family] as const))
  const shuffled = files(name, pattern).map(path => ({ path, order: random.next() })).toSorted((a, b) => a.order - b.order)
  if (shuffled.length === 0) throw new Error(`no font in ${name} matches ${pattern}`)
  return variant => outlineFace(shuffled.reduce((best, next) => (mismatch(next.path, variant) < mismatch(best.path, variant) ? next : best)).path)
}

export function pickBitmap(random: Random, kind: Kind, nearPixels?: number): Face {
  const ofKind = BITMAPS.filter(bitmap => bitmap[0] === kind)
  const near = ofKind.filter(bitmap => Math.abs(bitmap[3] - (nearPixels ?? bitmap[3])) <= 1)
  const [, name, file, pixels] = random.pick(near.length > 0 ? near : ofKind)
  return bitmapFace(files(name, new RegExp(`/${file}\\.pcf`))[0]!, pixels)
}

/** For whatever the chosen fonts lack. */
export function fallbackFaces(): Face[] {
  return [
    faceIn('fonts-noto-core', /NotoSans-Regular/), faceIn('fonts-dejavu-core', /DejaVuSans\./), faceIn('fonts-noto-cjk', /SansCJK-Regular/),
    faceIn('fonts-symbola'), faceIn('fonts-powerline'),
    ...['Thai', 'Devanagari'].map(script => faceIn('fonts-noto-core', new RegExp(`NotoSans${script}-Regular`))),
  ]
}
