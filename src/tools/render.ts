import { FAILED_BLOCK, toBlock } from '../block.ts'
import { parseDrawing, SHAPE_TYPES } from '../drawing.ts'
import { writeFileInSandbox } from '../host/files.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import { boolean, checked, optional, text } from '../values.ts'
import { BOOLEAN, defineTool, fit, INTEGER, STRING, ticketOf } from './tool.ts'

const NUMBER = { type: 'number' }
const SHAPE = {
  type: 'object',
  description: 'text: x,y (top left), text, size, font. line: x,y,x2,y2. rect: x,y,width,height. circle: x,y (centre), radius. ellipse: x,y (centre), width,height',
  properties: {
    type: { ...STRING, enum: SHAPE_TYPES },
    ...Object.fromEntries(['x', 'y', 'x2', 'y2', 'width', 'height', 'radius', 'size', 'strokeWidth'].map(key => [key, NUMBER])),
    text: STRING,
    font: { ...STRING, enum: ['sans-serif', 'serif', 'monospace'] },
    color: STRING,
    fill: STRING,
  },
  required: ['type', 'x', 'y'],
}

export function renderTool({ ctx, config, reader }: Parts): ToolDefinition {
  return defineTool<{ path: string; width: number; height: number; text?: string }>({
    name: 'image_render',
    description: 'Draw shapes, or a Mermaid diagram, to a PNG in the workspace. ocr reads it back.',
    properties: {
      path: STRING,
      shapes: { type: 'array', items: SHAPE },
      mermaid: STRING,
      width: INTEGER,
      height: INTEGER,
      background: STRING,
      overwrite: BOOLEAN,
      ocr: BOOLEAN,
    },
    required: ['path'],
    returns: { path: 'string', width: 'integer', height: 'integer', text: 'string' },
    async run(args, exec) {
      const wanted = checked('path', text, args.path)
      if (!/\.png$/i.test(wanted)) throw new Error('path must end in .png')
      const [overwrite = false, readBack] = [optional('overwrite', boolean, args.overwrite), optional('ocr', boolean, args.ocr)]
      const { png: data, width, height } = await reader.draw(parseDrawing(args), ticketOf(exec))
      const path = await writeFileInSandbox(ctx, { path: wanted, data, overwrite }, exec)
      const reading = readBack ? reader.read({ kind: 'image', data }, ticketOf(exec)) : undefined
      return { path, width, height, text: await reading?.then(read => toBlock(fit(read, config.maxChars)), () => FAILED_BLOCK) }
    },
    show: ({ path, width, height, text: block = '' }) => `${block}wrote ${path}, ${width}x${height}`,
  })
}
