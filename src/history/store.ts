// The history process's jobs. SQLite blocks, so none of this may run in the host.
import { createHash } from 'node:crypto'
import { rmSync } from 'node:fs'
import type { DatabaseSync, SQLInputValue } from 'node:sqlite'
import type { WindowInfo } from '../sources/source.ts'
import { DamagedFile, transaction, withDatabase } from './database.ts'
import { DEFAULT_LIMIT, type Entry, type Filter, type Hit, isFromScreen } from './entry.ts'
import { flatten, indexable, matchTerm, parseQuery, snippeter, toMatch } from './query.ts'

export interface Where {
  file: string
  /** Older entries count as deleted, even before they are. */
  since: number
}

type Row = Record<string, unknown>

// Scopes are in the index too, so that a filter never has to walk the entries that it rejects.
const EVERYTHING = 'scope:"all"'
const SCREEN = 'scr'
const scopeOf = (workspace: string): string => createHash('sha256').update(workspace).digest('hex').slice(0, 16)

function toEntry({ id: _id, scope: _scope, frame, blocks, ...row }: Row): Entry {
  const parsed = { ...row, frame: JSON.parse(String(frame)), blocks: JSON.parse(String(blocks)) }
  return Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== null)) as unknown as Entry
}

/** The index's form of a filter, or undefined if it lets nothing through. */
function toCondition({ access, app }: Filter, ...more: string[]): string | undefined {
  const scopes = access && [...(access.screen ? [SCREEN] : []), ...(access.workspace ? [scopeOf(access.workspace)] : [])]
  if (scopes?.length === 0) return undefined
  const parts = [...more, scopes?.map(scope => `scope:"${scope}"`).join(' OR '), app && `app:${matchTerm(flatten(app))}`]
  return parts.filter(Boolean).map(part => `(${part})`).join(' AND ') || EVERYTHING
}

function select(db: DatabaseSync, condition: string | undefined, sql: string, values: SQLInputValue[], limit: number = DEFAULT_LIMIT): Entry[] {
  if (!condition) return []
  const query = `SELECT entries.* FROM search CROSS JOIN entries ON id = search.rowid WHERE search MATCH ? AND ${sql} ORDER BY search.rowid DESC LIMIT ?`
  return db.prepare(query).all(condition, ...values, limit).map(toEntry)
}

function latestOf(db: DatabaseSync, window: number, app: string | undefined, since: number): Row | undefined {
  // An id alone is not enough: the system uses them again.
  const sql = `SELECT * FROM entries WHERE window = ? AND app = ? AND source = 'watch' AND at >= ? ORDER BY id DESC LIMIT 1`
  return db.prepare(sql).get(window, app ?? '', since)
}

/** Returns false if nothing was added, because a watched window's pixels changed and its text did not. */
function add(db: DatabaseSync, entry: Entry, since: number): boolean {
  const { at, source, workspace, app, title, window, frame, hash, text, blocks } = entry
  const json = (value: unknown): string | null => (value === undefined ? null : JSON.stringify(value))
  const latest = source === 'watch' && window !== undefined ? latestOf(db, window, app, since) : undefined
  if (latest?.text === text && latest.title === title) {
    db.prepare('UPDATE entries SET hash = ?, frame = ?, blocks = ? WHERE id = ?').run(hash ?? null, json(frame), json(blocks), latest.id as number)
    return false
  }
  const scope = isFromScreen(source) ? SCREEN : workspace ? scopeOf(workspace) : ''
  const values = [at, source, scope, workspace, app, title, window, json(frame), hash, text, json(blocks)].map(value => value ?? null)
  const { lastInsertRowid } = db
    .prepare('INSERT INTO entries (at, source, scope, workspace, app, title, window, frame, hash, text, blocks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(...values)
  db.prepare('INSERT INTO search (rowid, text, app, scope) VALUES (?, ?, ?, ?)')
    .run(lastInsertRowid, indexable(`${text}\n${title ?? ''}`), indexable(app ?? ''), `all ${scope}`)
  return true
}

function erase(db: DatabaseSync, ids: string, value: SQLInputValue): number {
  const doomed = db.prepare(ids)
  const count = !doomed.get(value) ? 0 : transaction(db, () => {
    const rows = doomed.all(value)
    const deletes = [db.prepare('DELETE FROM search WHERE rowid = ?'), db.prepare('DELETE FROM entries WHERE id = ?')]
    for (const { id } of rows) for (const statement of deletes) statement.run(id!)
    // The index only marks entries as deleted until it is rewritten.
    db.exec(`INSERT INTO search (search) VALUES ('optimize')`)
    return rows.length
  })
  // The log still has the old pages. This runs even with nothing to delete, in case it was held up last time.
  if (db.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get()!.busy === 1) throw new Error('deleted text stays in the log until another program stops reading it')
  return count
}

const READ = { create: false }

export const jobs = {
  add: ({ file, since, entries }: Where & { entries: Entry[] }): Promise<number> =>
    withDatabase(file, { create: true }, db => transaction(db, () => entries.filter(entry => add(db, entry, since)).length)),

  /** Newest first. With `windows`, only the latest text of each of those is searched. */
  async search({ file, since, query: typed, windows, ...filter }: Where & Filter & { query: string; windows?: WindowInfo[] }): Promise<Hit[]> {
    const query = parseQuery(typed)
    const snippetOf = snippeter(query)
    const entries = await withDatabase(file, READ, db => {
      const ids = windows?.map(({ id, app }) => Number(latestOf(db, id, app, since)?.id ?? 0))
      const only = ids ? ` AND search.rowid IN (${ids.join(', ')})` : ''
      return select(db, toCondition(filter, toMatch(query, 'text', EVERYTHING)), `at >= ?${only}`, [since], filter.limit)
    })
    return entries.map(({ text, blocks: _blocks, hash: _hash, ...entry }) => {
      const snippets = [snippetOf(text), snippetOf(entry.title ?? '')]
      return { ...entry, snippet: snippets.find(snippet => snippet.includes('«')) ?? snippets[0]! }
    })
  },

  async list({ file, since, window, ...filter }: Where & Filter & { window?: number }): Promise<Entry[]> {
    const entries = await withDatabase(file, READ, db => {
      const only = window === undefined ? '' : ' AND search.rowid IN (SELECT id FROM entries WHERE window = ?)'
      return select(db, toCondition(filter), `at >= ?${only}`, window === undefined ? [since] : [since, window], filter.limit)
    })
    return entries.map(({ blocks: _blocks, hash: _hash, ...entry }) => entry)
  },

  latest: ({ file, since, windows }: Where & { windows: WindowInfo[] }): Promise<(Entry | undefined)[]> =>
    withDatabase(file, READ, db => windows.map(({ id, app }) => latestOf(db, id, app, since)).map(row => row && toEntry(row))),

  count: ({ file, since }: Where): Promise<number> =>
    withDatabase(file, READ, db => Number(db.prepare('SELECT count(*) AS count FROM entries WHERE at >= ?').get(since)!.count)),

  prune: ({ file, since }: Where): Promise<number> => withDatabase(file, READ, db => erase(db, 'SELECT id FROM entries WHERE at < ?', since)),

  /** With neither a query nor an app, everything goes, even a file that is too corrupt to open. */
  async forget({ file, query, app }: Where & { query?: string; app?: string }): Promise<number> {
    const condition = toCondition({ app }, ...(query === undefined ? [] : [toMatch(parseQuery(query), 'text', EVERYTHING)]))!
    try {
      return await withDatabase(file, READ, db => {
        const count = erase(db, 'SELECT rowid AS id FROM search WHERE search MATCH ?', condition)
        if (condition === EVERYTHING) db.exec('VACUUM')
        return count
      })
    } catch (error) {
      if (!(error instanceof DamagedFile && condition === EVERYTHING)) throw error
      for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true })
      return 0
    }
  },
}

export type HistoryJobs = typeof jobs
