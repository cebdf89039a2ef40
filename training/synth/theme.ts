import type { Random } from './random.ts'

export type Colour = readonly [number, number, number]

export const css = ([red, green, blue]: Colour): string => `rgb(${red | 0},${green | 0},${blue | 0})`
export const mix = (from: Colour, to: Colour, share: number): Colour =>
  [0, 1, 2].map(channel => from[channel]! + (to[channel]! - from[channel]!) * share) as unknown as Colour

export const TERMINAL_COLOURS: Colour[] = [
  [12, 12, 12], [200, 20, 30], [15, 155, 15], [195, 160, 0], [5, 45, 220], [140, 25, 155], [50, 165, 215], [220, 220, 220],
]

const lightness = ([red, green, blue]: Colour): number => 0.3 * red + 0.55 * green + 0.15 * blue
const distance = (a: Colour, b: Colour): number => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2])

export function anyColour(random: Random): Colour {
  const level = random.chance(0.25) ? () => random.pick([0, 0, 128, 200, 255]) : () => random.integer(0, 255)
  return [level(), level(), level()]
}

/** A colour that can be read on `paper`, now and then only by its hue. */
export function accentOn(random: Random, paper: Colour): Colour {
  const least = random.chance(0.08) ? 0 : 60
  for (;;) {
    const colour = anyColour(random)
    if (Math.abs(lightness(colour) - lightness(paper)) >= least && distance(colour, paper) > 150) return colour
  }
}

export function inkOn(random: Random, paper: Colour): Colour {
  const extreme = lightness(paper) > random.between(110, 165) ? 0 : 255
  return mix([extreme, extreme, extreme], paper, random.chance(0.4) ? 0 : random.between(0, 0.3))
}

export interface Theme {
  paper: Colour
  ink: Colour
  dim: Colour
  /** For borders and guides. */
  rule: Colour
  accents: Colour[]
}

export function pickTheme(random: Random): Theme {
  const tinted = (level: number): Colour => mix([level, level, level], anyColour(random), random.chance(0.5) ? 0 : random.between(0, 0.12))
  const paper = random.weighted<() => Colour>([
    [3, () => [255, 255, 255]], [2.5, () => tinted(random.integer(215, 255))], [4, () => tinted(random.integer(0, 65))], [1.2, () => anyColour(random)],
  ])()
  const ink = random.chance(0.12) ? accentOn(random, paper) : inkOn(random, paper)
  return {
    paper,
    ink,
    dim: mix(paper, inkOn(random, paper), random.between(0.22, 0.65)),
    rule: mix(paper, ink, random.scaled(0.08, 0.8)),
    accents: lightness(paper) < 25 && random.chance(0.4) ? TERMINAL_COLOURS.slice(1) : random.several(2, 6, () => accentOn(random, paper)),
  }
}
