import { existsSync } from 'node:fs'
import type { Config } from '../config.ts'
import { MAX_LIMIT } from '../history/entry.ts'
import { formatEntry, formatHit, formatScan, formatWindow } from '../history/format.ts'
import { History } from '../history/index.ts'
import { integer, text } from '../values.ts'
import { flag, type Flags, type HistoryCommand, UsageError } from './arguments.ts'
import { complain, print } from './output.ts'

async function run(history: History, command: HistoryCommand, operands: string[], flags: Flags): Promise<void> {
  const filter = { app: flag(flags, 'app', text), limit: flag(flags, 'limit', integer(1, MAX_LIMIT)) }
  const query = operands.length > 0 ? operands.join(' ') : undefined
  if (command === 'search' && query === undefined) throw new UsageError('use readshot search QUERY')
  if (command === 'forget' && Boolean(flags.all) === (query !== undefined || filter.app !== undefined)) {
    throw new UsageError('use readshot forget QUERY, readshot forget --app NAME, or readshot forget --all')
  }
  if (command !== 'search' && command !== 'forget' && query !== undefined) throw new UsageError(`readshot ${command} takes only options`)

  async function show<T>(items: T[], format: (item: T) => string): Promise<void> {
    if (items.length > 0) await print(flags.json ? items.map(item => JSON.stringify(item)).join('\n') : items.map(format).join('\n\n'))
    else if (!history.enabled && !existsSync(history.file)) complain('there is no history; set history.enabled or watch.enabled in the config')
  }
  if (command === 'forget') return show([{ deleted: await history.forget({ query, app: filter.app }) }], ({ deleted }) => `Deleted: ${deleted}`)
  if (command === 'search') return show(await history.search(query!, { ...filter, live: flags.live }), formatHit)
  if (command === 'history') return show(await history.list({ ...filter, window: flag(flags, 'window', integer(0, 2 ** 53)) }), formatEntry)
  // An old Node is the first thing to report, since no config or display would help.
  await history.count()
  return command === 'scan' ? show([await history.scan(filter)], formatScan) : show(await history.snapshot(), formatWindow)
}

export async function runHistoryCommand(command: HistoryCommand, operands: string[], flags: Flags, config: Config): Promise<boolean> {
  const history = new History(config)
  try {
    await run(history, command, operands, flags)
    await history.prune()
    return true
  } finally {
    await history.close()
  }
}
