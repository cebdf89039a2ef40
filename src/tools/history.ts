import { toBlock } from '../block.ts'
import { MAX_LIMIT } from '../history/entry.ts'
import { formatEntry, formatHit, formatScan, formatWindow } from '../history/format.ts'
import { refusalToSee } from '../host/approval.ts'
import type { Parts } from '../host/parts.ts'
import type { ToolDefinition } from '../host/types.ts'
import { boolean, checked, integer, oneOf, optional, text } from '../values.ts'
import { BOOLEAN, defineTool, fit, INTEGER, STRING } from './tool.ts'

const ACTIONS = ['search', 'history', 'snapshot', 'scan'] as const

interface Result {
  text: string
  count: number
  warning?: string
}

export function historyTool({ ctx, config, history }: Parts): ToolDefinition {
  function wrap(items: string[], warning?: string): Result {
    const found = fit({ text: items.join('\n\n'), notes: items.length > 0 ? [] : ['nothing found'] }, config.maxChars)
    return { text: toBlock(found), count: items.length, warning }
  }

  return defineTool<Result>({
    name: 'ocr_history',
    description:
      'Text read earlier from images and windows. search: find a query (AND, OR, NOT, "phrase"), live in open windows now. ' +
      'history: recent reads, of one window id or all. snapshot: latest text of visible windows. scan: read them now.',
    properties: {
      action: { ...STRING, enum: ACTIONS },
      query: STRING,
      app: STRING,
      window: INTEGER,
      limit: INTEGER,
      live: BOOLEAN,
      screen: { ...BOOLEAN, description: 'false: only images from chats, with no approval needed' },
    },
    required: ['action'],
    returns: { text: 'string', count: 'integer', warning: 'string' },

    async run(args, exec) {
      const { signal } = exec
      const action = checked('action', oneOf(ACTIONS), args.action)
      const query = action === 'search' ? checked('query', text, args.query) : ''
      const [app, live] = [optional('app', text, args.app), optional('live', boolean, args.live)]
      const [limit, window] = [optional('limit', integer(1, MAX_LIMIT), args.limit), optional('window', integer(0, 2 ** 53), args.window)]

      // Whether we ask must not depend on what matches, or a refused agent could still learn what is on the screen.
      const screenOnly = action === 'snapshot' || action === 'scan' || live || app !== undefined || window !== undefined
      const anyFromScreen = async (): Promise<boolean> => (await history.list({ access: { screen: true }, limit: 1, signal })).length > 0
      const wanted = screenOnly || (optional('screen', boolean, args.screen) !== false && (await anyFromScreen()))
      const refusal = wanted ? await refusalToSee(ctx, config, action === 'scan' || live ? 'the open windows' : 'text saved from the screen', exec) : undefined
      if (refusal && screenOnly) throw new Error(refusal)

      const filter = { access: { workspace: exec.agent?.session.header.cwd, screen: wanted && !refusal }, app, limit, signal }
      const warning = refusal && `only images from chats were included: ${refusal}`
      if (action === 'search') return wrap((await history.search(query, { ...filter, live })).map(formatHit), warning)
      if (action === 'history') return wrap((await history.list({ ...filter, window })).map(formatEntry), warning)
      const scanned = action === 'scan' ? await history.scan({ signal }) : undefined
      const windows = (await history.snapshot({ signal })).map(formatWindow)
      return { ...wrap(scanned ? [formatScan(scanned), ...windows] : windows), count: windows.length }
    },

    show: ({ text: block, count, warning }) => `${block}count: ${count}${warning ? `\nwarning: ${warning}` : ''}`,
  })
}
