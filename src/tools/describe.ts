import { toBlock } from '../block.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import { checkHost, describe, MODES, parseQuestion } from '../ollama.ts'
import { chooseImage, SOURCE_PROPERTIES } from './source.ts'
import { defineTool, fit, STRING, ticketOf } from './tool.ts'

export function describeTool(parts: Parts): ToolDefinition {
  const { reader, config } = parts
  return defineTool<{ text: string; source: string; model: string }>({
    name: 'image_describe',
    description: 'Ask a local vision model what an image shows. Slow; for text alone use ocr.',
    properties: { ...SOURCE_PROPERTIES, mode: { ...STRING, enum: MODES }, prompt: STRING, model: STRING },
    returns: { text: 'string', source: 'string', model: 'string' },
    async run(args, exec) {
      const question = parseQuestion(args, config.ollama)
      checkHost(config.ollama)
      const { source, label } = await chooseImage(parts, args, exec)
      const text = await describe(reader, config.ollama, source, question, ticketOf(exec))
      // The vision model may repeat whatever the image says.
      return { text: toBlock(fit({ text, notes: ['a description by a vision model'] }, config.maxChars)), source: label, model: question.model }
    },
    show: ({ text, source, model }) => `${text}source: ${source}\nmodel: ${model}`,
  })
}
