import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import { analyzeTool } from './analyze.ts'
import { describeTool } from './describe.ts'
import { historyTool } from './history.ts'
import { ocrTool } from './ocr.ts'
import { renderTool } from './render.ts'

export function enabledTools(parts: Parts): ToolDefinition[] {
  const { config, history } = parts
  return [
    config.tools.ocr && ocrTool(parts),
    config.tools.image_analyze && analyzeTool(parts),
    config.ollama.enabled && describeTool(parts),
    config.render && renderTool(parts),
    history.enabled && historyTool(parts),
  ].filter(tool => tool !== false)
}
