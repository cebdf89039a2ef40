import { hostname } from 'node:os'
import type { Config } from '../config.ts'
import type { Context, ToolRunContext } from './types.ts'

/** Ask the user to let a tool see `what`. Returns nothing if it may, or else what to tell the model. */
export async function refusalToSee(ctx: Context, config: Config, what: string, exec: ToolRunContext): Promise<string | undefined> {
  if (config.allowCapture) return undefined
  const { agent, name: toolName, callId, signal } = exec
  const approval = ctx.get('approval')
  const reason = `Read ${what} on ${hostname()}, where dsh runs. If that is not your machine, paste the image into the chat instead.`
  const outcome = approval && agent ? await approval.request({ agent, toolName, callId, reason, signal }) : 'unavailable'
  signal.throwIfAborted()
  if (outcome === 'allowed-once') return undefined
  const wasAsked = outcome !== 'unavailable' && (approval!.overrideOf?.(agent!.session) ?? approval!.config?.policy) !== 'never'
  if (wasAsked) return `the user did not allow reading ${what}; do not try another way`
  return `reading ${what} needs approval, which this chat never asks for; the user can paste the image, or set allowCapture: true in readshot's config`
}
