import { toBlock, withBoxes } from '../block.ts'
import { language } from '../config.ts'
import { messageOf } from '../errors.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import type { Reading } from '../reader/index.ts'
import { boolean, optional } from '../values.ts'
import { chooseSource, SOURCE_PROPERTIES } from './source.ts'
import { BOOLEAN, defineTool, fit, MAX_RESULT_BYTES, STRING, ticketOf } from './tool.ts'

const PAGES_PER_CALL = 100
const DOUBTFUL = 0.7

interface Result {
  text: string
  source: string
  lineCount: number
  warning?: string
}

function warningFor({ text, confidence }: Reading): string | undefined {
  if (!text) return 'no text was read; image_analyze can say whether the image is blank'
  return confidence !== null && confidence < DOUBTFUL ? 'low confidence; try a region, or other languages' : undefined
}

export function ocrTool(parts: Parts): ToolDefinition {
  const { reader, history, config } = parts
  return defineTool<Result>({
    name: 'ocr',
    description: 'Read the text in an image or PDF. Add a region to look closer. Captures are of the machine dsh runs on; remote users must paste.',
    properties: { ...SOURCE_PROPERTIES, languages: STRING, boxes: BOOLEAN },
    returns: { text: 'string', source: 'string', lineCount: 'integer', warning: 'string' },

    async run(args, exec) {
      const request = { ...ticketOf(exec), options: { language: optional('languages', language, args.languages) } }
      const boxes = optional('boxes', boolean, args.boxes)
      const { kind, label, pages, pageCount } = await chooseSource(parts, args, exec)
      const result: Result = { text: '', source: label, lineCount: 0 }

      for (const [index, page] of pages.entries()) {
        const place = page.kind === 'pdf' ? [`page ${page.page} of ${pageCount}`] : []
        const stopped = { ...result, warning: `stopped before ${place[0]}; call again with pages for the rest` }
        const hasRoomFor = (block: string): boolean => Buffer.byteLength(result.text + block) <= MAX_RESULT_BYTES
        if (index === PAGES_PER_CALL || result.text.length >= config.maxChars || !hasRoomFor('')) return stopped
        let reading: Reading
        try {
          reading = await reader.read(page, request)
        } catch (error) {
          if (pages.length === 1 || exec.signal.aborted) throw error
          result.text += toBlock({ text: '', notes: [...place, 'failed to recognize this image'] })
          result.warning = `${place[0]} failed: ${messageOf(error)}`
          continue
        }
        const { window, size, notes } = reading
        const whole = boxes ? withBoxes(reading.lines) : reading.text
        // A title is as untrusted as the text, so it goes inside the block.
        const about = window ? [`window ${window.id}: ${window.app} ${JSON.stringify(window.title)}`] : place
        const kept = fit({ text: whole, notes: [...(whole || notes.length > 0 ? notes : ['no text recognized']), ...about] }, config.maxChars)
        if (index > 0 && !hasRoomFor(toBlock(kept))) return stopped
        void history.record(reading, kind, exec.agent?.session.header.cwd)
        result.text += toBlock(kept)
        result.source = `${label}, ${size.width}x${size.height}`
        result.lineCount += kept.text ? kept.text.split('\n').length : 0
        if (kept.text !== whole) result.warning = 'the text was cut; call again with a region for the rest'
        else if (pages.length === 1) result.warning = warningFor(reading)
      }
      return result
    },

    show: ({ text, source, lineCount, warning }) => `${text}source: ${source}\nlineCount: ${lineCount}${warning ? `\nwarning: ${warning}` : ''}`,
  })
}
