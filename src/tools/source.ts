// The arguments with which every tool is told what to look at.
import type { EntrySource } from '../history/entry.ts'
import { refusalToSee } from '../host/approval.ts'
import { readFile } from '../host/files.ts'
import { imagesOfChat } from '../host/log.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolRunContext } from '../host/types.ts'
import { type Capture, fromBytes, pageRanges, region, type Source } from '../sources/source.ts'
import { checked, integer, oneOf, optional, text } from '../values.ts'
import { type Arguments, INTEGER, STRING, ticketOf } from './tool.ts'

const KINDS = ['file', 'attachment', 'clipboard', 'screen', 'window'] as const
type Kind = (typeof KINDS)[number]

export const SOURCE_PROPERTIES: Record<string, object> = {
  source: { type: 'string', enum: KINDS },
  path: STRING,
  pages: { ...STRING, description: 'PDF: 1-3,7' },
  attachment: { ...INTEGER, description: '1=first, default latest' },
  display: INTEGER,
  window: { ...STRING, description: 'id, app or title' },
  region: { type: 'array', items: INTEGER, description: 'x,y,width,height' },
}

/** The same without the hints, for a tool that is sent with every request beside `ocr`. */
export const BARE_SOURCE_PROPERTIES: Record<string, object> = { ...SOURCE_PROPERTIES, pages: STRING, attachment: INTEGER, window: STRING }

export interface Chosen {
  kind: EntrySource
  /** For the model. An attachment's file name is private, and is never in it. */
  label: string
  pages: [Source, ...Source[]]
  pageCount?: number
}

async function fromAttachment({ attachments }: Parts, args: Arguments, { agent, signal }: ToolRunContext): Promise<[Source, string]> {
  const images = agent ? imagesOfChat(agent.session) : []
  if (images.length === 0) throw new Error('this chat has no image yet; give a path, or ask the user to paste one')
  const wanted = optional('attachment', integer(-1e6, 1e6), args.attachment) || -1
  const index = wanted > 0 ? wanted - 1 : images.length + wanted
  const image = images[index]
  if (!image) throw new Error(`there is no attachment ${wanted}; this chat has ${images.length}`)
  return [await attachments.source(image.attachment, signal), `attachment ${index + 1} of ${images.length}`]
}

function toCapture(kind: Capture['kind'], args: Arguments): [Capture, string] {
  if (kind === 'clipboard') return [{ kind }, 'the clipboard']
  if (kind === 'screen') return [{ kind, display: optional('display', text, args.display || undefined) }, 'the screen']
  const window = checked('window', text, args.window)
  return [{ kind, window }, `the window ${JSON.stringify(window)}`]
}

async function locate(parts: Parts, kind: Kind, args: Arguments, exec: ToolRunContext): Promise<[Source, string]> {
  if (kind === 'attachment') return fromAttachment(parts, args, exec)
  if (kind === 'file') {
    const path = checked('path', text, args.path)
    return [fromBytes(await readFile(parts.ctx, path, exec)), path]
  }
  const [capture, label] = toCapture(kind, args)
  const refusal = await refusalToSee(parts.ctx, parts.config, label, exec)
  if (refusal) throw new Error(refusal)
  return [capture, label]
}

export async function chooseSource(parts: Parts, args: Arguments, exec: ToolRunContext): Promise<Chosen> {
  const kind = optional('source', oneOf(KINDS), args.source) ?? (args.path ? 'file' : args.window ? 'window' : args.display ? 'screen' : 'attachment')
  const [box, ranges] = [optional('region', region, args.region), optional('pages', pageRanges, args.pages)]
  const [source, label] = await locate(parts, kind, args, exec)
  return { kind, label, ...(await parts.reader.split({ ...source, region: box }, ranges, ticketOf(exec))) }
}

/** For tools that look at one picture: of a PDF, the first page chosen. */
export async function chooseImage(parts: Parts, args: Arguments, exec: ToolRunContext): Promise<{ source: Source; label: string }> {
  const { pages: [source], label, pageCount } = await chooseSource(parts, args, exec)
  return { source, label: source.kind === 'pdf' ? `${label}, page ${source.page} of ${pageCount}` : label }
}
