// History as text, for the model, the chat and the command line.
import type { Box } from '../page.ts'
import type { Entry, Hit } from './entry.ts'
import type { SnapshotWindow } from './index.ts'
import type { ScanResult } from './scanner.ts'

/** Swedish happens to write local time as ISO 8601 does. */
const timeOf = (at: number): string => new Date(at).toLocaleString('sv-SE')
const boxOf = ({ x, y, width, height }: Box): string => `[${x},${y},${width},${height}]`
const nameOf = ({ app, title }: Pick<Entry, 'app' | 'title'>): string => `${app} ${JSON.stringify(title)}`

function heading(entry: Omit<Entry, 'text'>): string {
  return `## ${timeOf(entry.at)} ${entry.window === undefined ? entry.source : `window ${entry.window}: ${nameOf(entry)}`}`
}

export const formatHit = (hit: Hit): string => `${heading(hit)}\n${hit.snippet}`
export const formatEntry = (entry: Entry): string => `${heading(entry)}\n${entry.text}`

export function formatWindow(window: SnapshotWindow): string {
  const when = window.at === undefined ? 'not scanned yet' : `read ${timeOf(window.at)}`
  const blocks = window.blocks?.map(({ kind, box, text }) => `${kind} ${boxOf(box)}\n${text}`) ?? []
  return [`## window ${window.id}: ${nameOf(window)} at ${boxOf(window.frame)}, ${when}`, ...blocks].join('\n')
}

export function formatScan({ windows, read, unchanged, failures }: ScanResult): string {
  return [`Windows: ${windows.length}; read: ${read}; unchanged: ${unchanged}`, ...failures].join('\n')
}
