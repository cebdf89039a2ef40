import { grid } from '../config.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import type { Analysis } from '../image/analyze.ts'
import { optional } from '../values.ts'
import { BARE_SOURCE_PROPERTIES, chooseImage } from './source.ts'
import { defineTool, INTEGER, ticketOf } from './tool.ts'

export function analyzeTool(parts: Parts): ToolDefinition {
  return defineTool<Analysis & { source: string }>({
    name: 'image_analyze',
    description: 'Get an image\'s size, main colours, NxN colour grid and content box.',
    properties: { ...BARE_SOURCE_PROPERTIES, grid: INTEGER },
    returns: { source: 'string', width: 'integer', height: 'integer', grid: 'array', colors: 'array', content: undefined },
    async run(args, exec) {
      const cells = optional('grid', grid, args.grid)
      const { source, label } = await chooseImage(parts, args, exec)
      return { source: label, ...(await parts.reader.analyze(source, cells, ticketOf(exec))) }
    },
    show: result => JSON.stringify(result),
  })
}
