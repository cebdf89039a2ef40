import { cut, toBlock, type Transcript } from '../block.ts'
import type { ToolDefinition, ToolRunContext } from '../host/types.ts'
import type { Ticket } from '../reader/index.ts'
import { isRecord } from '../values.ts'

export type Arguments = Record<string, unknown>

interface Tool<Result> {
  name: string
  /** Paid for on every request, as are the properties, so keep both short. */
  description: string
  properties: Record<string, object>
  required?: string[]
  /** The result's keys, for presets in which the model calls tools from code. */
  returns: Record<keyof Result, 'string' | 'integer' | 'array' | undefined>
  run(args: Arguments, exec: ToolRunContext): Promise<Result>
  show(result: Result): string
}

export const STRING = { type: 'string' } as const
export const INTEGER = { type: 'integer' } as const
export const BOOLEAN = { type: 'boolean' } as const

export function defineTool<Result extends object>({ name, description, properties, required, returns, run, show }: Tool<Result>): ToolDefinition {
  const keys = Object.entries(returns).map(([key, type]) => [key, type ? { type } : {}])
  return {
    name,
    description,
    parameters: { type: 'object', properties, ...(required && { required }) },
    output: {
      schema: { type: 'object', properties: Object.fromEntries(keys) },
      render: (_args, value) => [{ type: 'text', text: show(value as Result) }],
    },
    async execute(args, exec) {
      // Models often send an empty value for what they mean to leave out.
      const given = Object.entries(isRecord(args) ? args : {}).filter(([, value]) => value !== '' && !(Array.isArray(value) && value.length === 0))
      // The host takes only plain JSON, with no undefined in it.
      return JSON.parse(JSON.stringify(await run(Object.fromEntries(given), exec)))
    },
  }
}

/** dsh cuts the middle out of a result over 50,000 bytes, and has the model read it from a file, with no tags around it. */
export const MAX_RESULT_BYTES: number = 48_000

/** Cut a transcript so that its block is within `maxChars`, and dsh passes it on whole. */
export function fit(transcript: Transcript, maxChars: number): Transcript {
  for (let chars = Math.min(maxChars, transcript.text.length); ;) {
    const kept = cut(transcript, chars)
    const bytes = Buffer.byteLength(toBlock(kept))
    if (bytes <= MAX_RESULT_BYTES || chars === 0) return kept
    chars = Math.floor((chars * MAX_RESULT_BYTES) / bytes)
  }
}

export function ticketOf({ agent, signal }: ToolRunContext): Ticket {
  return { lane: agent?.session.id ?? '', signal }
}
