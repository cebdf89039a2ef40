import { PROMPT_SECTION } from './block.ts'
import { parseConfig } from './config.ts'
import { History } from './history/index.ts'
import { Schedule } from './history/schedule.ts'
import { Attachments } from './host/attachments.ts'
import { registerCommand } from './host/command.ts'
import { openGate } from './host/gate.ts'
import { readAhead } from './host/pre-step.ts'
import { createService } from './host/service.ts'
import { guardRequests } from './host/stream.ts'
import type { Context, Session } from './host/types.ts'
import { Reader } from './reader/index.ts'
import { enabledTools } from './tools/index.ts'

export type { Readshot } from './host/service.ts'

export const name = 'readshot'
export const inject = ['llm', 'sessions', 'attachments']

/** Long enough to stay out of the way of dsh's own boot. */
const WARM_DELAY_MS = 2000

// There is no `Config` export on purpose: a value that it rejected would stop all of dsh from booting.
export function apply(ctx: Context, given?: unknown): void {
  const { config, problems } = parseConfig(given)
  const { sessions } = ctx
  const reader = new Reader(config)
  const history = new History(config, reader)
  const schedule = new Schedule(history, config.watch)
  const attachments = new Attachments(ctx.attachments, reader, config.maxCacheEntries, (reading, chat) => {
    void history.record(reading, 'attachment', sessions.get(chat as Session['id'])?.header.cwd)
  })
  const parts = { ctx, config, problems, reader, attachments, history, schedule }

  const seesImages = openGate(ctx)
  ctx.effect(() => {
    const removeGuard = guardRequests(ctx, config, attachments, seesImages)
    const warming = setTimeout(() => void reader.warm(), WARM_DELAY_MS).unref()
    return async () => {
      clearTimeout(warming)
      schedule.stop()
      // The guard goes last: on a reload, its successor comes only when this is done.
      await Promise.all([reader.close(), history.close()]).finally(removeGuard)
    }
  })
  ctx.on('agent/created', () => void reader.warm(), { global: true })

  readAhead(ctx, config, attachments)
  ctx.provide('readshot', createService(parts))
  ctx.inject(['systemPrompt'], scope => {
    scope.effect(() => scope.systemPrompt.section({ name: 'readshot', order: 120, text: PROMPT_SECTION }))
  })
  ctx.inject(['commands'], scope => registerCommand(scope, parts))
  ctx.inject(['tools'], scope => {
    for (const tool of enabledTools(parts)) {
      try {
        scope.effect(() => scope.tools.register(tool))
      } catch (error) {
        // Most likely another plugin has the name. Reading attachments must go on.
        problems.push(`the ${tool.name} tool is not available: ${(error as Error).message}`)
      }
    }
  })
}
