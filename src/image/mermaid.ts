// beautiful-mermaid writes SVG for browsers. librsvg has neither CSS variables nor color-mix, so they are worked out here.
import { renderMermaidSVG } from 'beautiful-mermaid'
import { messageOf } from '../errors.ts'

const THEME = { bg: '#ffffff', fg: '#1f2328', muted: '#424a53' }
const ELEMENTS = new Set(['svg', 'style', 'defs', 'marker', 'g', 'title', 'text', 'tspan', 'rect', 'circle', 'ellipse', 'line', 'path', 'polygon', 'polyline'])
/** Labels are measured for Inter, and these are close to it. */
const FONTS = 'Inter, Helvetica, Arial, "Liberation Sans", sans-serif'

function mix(first: string, percent: number, second: string): string {
  const channels = [Buffer.from(first, 'hex'), Buffer.from(second, 'hex')] as const
  return `#${Buffer.from(channels[0].map((value, at) => Math.round((value * percent + channels[1][at]! * (100 - percent)) / 100))).toString('hex')}`
}

/** Work from the innermost call outwards. The rounds are counted, since a diagram's own styles could define a loop. */
function resolve(css: string, variables: Map<string, string>): string {
  let resolved = css
  for (let round = 0; round < 8 && /var\(|color-mix\(/.test(resolved); round++) {
    resolved = resolved
      .replace(/var\((--[\w-]+)(?:,\s*([^()]*))?\)/g, (_, name: string, fallback = 'none') => variables.get(name) ?? fallback)
      .replace(/color-mix\(in srgb,\s*#(\w{6})\s+(\d+)%,\s*#(\w{6})[^()]*\)/g, (_, first, percent, second) => mix(first, Number(percent), second))
  }
  return resolved
}

function render(source: string): string {
  try {
    return renderMermaidSVG(source.trim().replace(/^```\w*\s*\n|\n```$/g, ''), THEME)
  } catch (cause) {
    throw new Error(`cannot draw this Mermaid (${messageOf(cause)}); flowchart, state, sequence, class, ER and xychart diagrams work`, { cause })
  }
}

export function mermaidToSvg(source: string): string {
  const svg = render(source.replace(/(?![\n\t])\p{Cc}/gu, ''))
  if (!/<text\b/.test(svg)) throw new Error('the Mermaid diagram is empty; put its type on the first line, and each statement on a line of its own')
  const stranger = [...svg.matchAll(/<([\w:]+)/g)].find(([, name]) => !ELEMENTS.has(name!))
  if (stranger) throw new Error(`a diagram may not contain <${stranger[1]}>`)

  const sheets = svg.match(/<style>[^]*?<\/style>/g)?.join('') ?? ''
  const variables = new Map(Object.entries(THEME).map(([name, value]) => [`--${name}`, value]))
  for (const [, name, value] of sheets.matchAll(/(--[\w-]+):\s*([^;]+);/g)) variables.set(name!, value!)
  // Only style sheets and tags are touched. The labels between tags stay as they are.
  return svg.replace(/<style>[^]*?<\/style>|<[^>]*>/g, markup =>
    resolve(markup, variables)
      .replace(/^\s*@import.*$/gm, '')
      .replace(/url\((?!#)/gi, 'none(')
      .replace(/font-family: 'Inter'[^;]*/, `font-family: ${FONTS}`),
  )
}
