import type { Config } from '../config.ts'
import type { History } from '../history/index.ts'
import type { Schedule } from '../history/schedule.ts'
import type { Reader } from '../reader/index.ts'
import type { Attachments } from './attachments.ts'
import type { Context } from './types.ts'

/** What one loaded plugin has, for its command, service and tools to share. */
export interface Parts {
  ctx: Context
  config: Config
  problems: readonly string[]
  reader: Reader
  attachments: Attachments
  history: History
  schedule: Schedule
}
