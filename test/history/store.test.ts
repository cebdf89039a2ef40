import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { parseConfig } from '../../src/config.ts'
import { History } from '../../src/history/index.ts'
import { jobs } from '../../src/history/store.ts'
import { testFolder } from '../support/folder.ts'
import { childrenOf } from '../support/processes.ts'

let where
beforeEach(() => {
  vi.stubEnv('DSH_HOME', testFolder())
  where = { file: join(process.env.DSH_HOME, 'readshot/history.sqlite'), since: 0 }
})
afterEach(() => vi.unstubAllEnvs())

const add = (...entries) => jobs.add({ ...where, entries: entries.map(entry => ({ at: Date.now(), source: 'file', ...(entry.text ? entry : { text: entry }) })) })
const search = async (query, filter) => (await jobs.search({ ...where, query, ...filter })).map(({ snippet }) => snippet)
const bytesOnDisk = () => Buffer.concat(readdirSync(dirname(where.file)).map(name => readFileSync(join(dirname(where.file), name))))

function startHistory() {
  const history = new History(parseConfig({ history: true }).config)
  onTestFinished(() => history.close())
  return history
}

it.each([
  ['refused', ['Connection «refused» by 127.0.0.1:5432']],
  ['127.0.0.1', ['Connection refused by «127.0.0.1»:5432']],
  ['username', ['get«UserName»(max_retries) => "go"']],
  ['max_retries', ['getUserName(«max_retries») => "go"']],
  ['=> go', ['getUserName(max_retries) «=>» "«go»"']],
  ['失败', ['连接 MySQL «失败»请重试']],
  ['败', ['连接 MySQL 失«败»请重试']],
  ['请重试', ['连接 MySQL 失败«请重试»']],
  ['"refused by"', ['Connection «refused by» 127.0.0.1:5432']],
  ['"by refused"', []],
  ['mysql AND refused', []],
  ['mysql OR refused', ['连接 «MySQL» 失败请重试', 'Connection «refused» by 127.0.0.1:5432']],
  ['mysql OR refused NOT 5432', ['连接 «MySQL» 失败请重试']],
  ['NOT mysql NOT by NOT go', ['A good DOOR NOT open']],
  ['door NOT', ['A good «DOOR» «NOT» open']],
  ['Name(max', ['getUser«Name(max»_retries) => "go"']],
  ['text:* NEAR( "', []],
])('searches for %s', async (query, snippets) => {
  await add('Connection refused\nby 127.0.0.1:5432', '连接 MySQL 失败请\n重试', 'getUserName(max_retries) => "go"', 'A good DOOR NOT open')
  expect(await search(query)).toEqual(snippets)
})

it('takes any typed text as a query, and finds any stored word by itself', async () => {
  const piece = fc.constantFrom('AND', 'OR', 'NOT', ' ', ' ', '"', '“', '(', ')', '*', ':', '^', '-', '\\', '\0', '\x01', 'a', 'É', '7', '失', '𠮷', '😀', '\ud800')
  const typed = fc.array(piece, { minLength: 1, maxLength: 8 }).map(pieces => `${pieces.join('')} end`)
  await fc.assert(fc.asyncProperty(typed, async text => {
    await add(text)
    await search(text)
    for (const word of text.split(' ').filter(word => /^[^"“\p{Cc}]+$/u.test(word))) {
      expect(await search(word, { limit: 1 }), word).toEqual([expect.stringContaining('«')])
    }
  }), { seed: 1, numRuns: 150 })
})

it('filters by app, workspace and screen, and gives 50 by default, newest first', async () => {
  await add(
    { text: 'word one', source: 'attachment', workspace: '/a' },
    { text: 'word two', source: 'attachment', workspace: '/a/b' },
    { text: 'word three', source: 'clipboard', workspace: '/a' },
    { text: 'word four', source: 'watch', app: '微信', title: 'x', window: 1 },
    { text: 'word five', source: 'watch', app: 'Google Chrome', title: 'Pull request', window: 2 },
  )
  const found = async filter => (await search('word', filter)).map(snippet => snippet.split(' ')[1])
  expect(await found({ access: { workspace: '/a', screen: false } })).toEqual(['one'])
  expect(await found({ access: { workspace: '/a/b', screen: true } })).toEqual(['five', 'four', 'three', 'two'])
  expect(await found({ access: { screen: false } })).toEqual([])
  expect([await found({ app: 'chrome' }), await found({ app: '微信' })]).toEqual([['five'], ['four']])
  expect(await search('pull')).toEqual(['«Pull» request'])
  await add(...Array.from({ length: 60 }, (_, index) => `word ${index}`))
  expect(await found()).toMatchObject({ length: 50, 0: '59' })
})

it('is in WAL mode, and readable only by its owner', async () => {
  await add('text')
  const db = new DatabaseSync(where.file)
  onTestFinished(() => db.close())
  expect(db.prepare('PRAGMA journal_mode').get().journal_mode).toBe('wal')
  expect([dirname(where.file), where.file, `${where.file}-wal`].map(path => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600])
})

it('leaves no trace of expired or forgotten text, even with the file open elsewhere', async () => {
  await add('kept')
  const other = new DatabaseSync(where.file)
  onTestFinished(() => other.close())
  other.prepare('SELECT 1 FROM entries').all()
  await add({ text: 'swordfish 鑫淼焱', at: Date.now() - 3.1 * 86_400_000 }, { text: 'recent', at: Date.now() - 2.9 * 86_400_000 })
  // Only the index has these letters in lower case.
  await add('ЯЮЖ marmalade')
  const traces = () => ['swordfish', '淼', 'marmalade', 'юж'].filter(trace => bytesOnDisk().includes(trace))
  expect(traces()).toHaveLength(4)

  const history = startHistory()
  expect(await history.search('swordfish')).toEqual([])
  await history.prune()
  expect(traces()).toEqual(['marmalade', 'юж'])
  expect(await history.forget({ query: 'marmalade' })).toBe(1)
  expect(traces()).toEqual([])
  expect((await history.list()).map(({ text }) => text)).toEqual(['recent', 'kept'])
})

it('refuses a newer format and leaves it untouched', async () => {
  await add('text')
  const db = new DatabaseSync(where.file)
  db.exec('PRAGMA user_version = 2')
  db.close()
  const before = bytesOnDisk()
  for (const job of [() => add('more'), () => search('text'), () => jobs.forget(where)]) await expect(job()).rejects.toThrow('written by a newer dsh-readshot')
  expect(bytesOnDisk().equals(before)).toBe(true)
})

it('lets three processes create and write one file at once', async () => {
  const writers = [startHistory(), startHistory(), startHistory()]
  await Promise.all(writers.flatMap((history, writer) => Array.from({ length: 30 }, (_, index) => history.record({ text: `entry ${writer} ${index}` }, 'file'))))
  expect(await jobs.count(where)).toBe(90)
})

it('loses no committed entry when killed mid-write', async () => {
  const history = startHistory()
  const committed = []
  for (let round = 0; round < 3; round++) {
    do {
      const name = `round${round}entry${committed.length}end`
      await history.record({ text: `${name} ${'some filler '.repeat(5000)}` }, 'file')
      if (history.problem) break
      if (committed.push(name) === 1 || !committed.at(-2).startsWith(`round${round}`)) {
        const [pid] = childrenOf(process.pid, 'history')
        void sleep(60 + 25 * round).then(() => process.kill(pid, 'SIGKILL'))
      }
    } while (!history.problem)
    expect(history.problem).toContain('SIGKILL')
  }
  for (const name of committed) expect(await search(name)).toHaveLength(1)
  const db = new DatabaseSync(where.file)
  onTestFinished(() => db.close())
  expect(db.prepare('PRAGMA integrity_check').get().integrity_check).toBe('ok')
})

it('names a locked file, without blocking this process, and recovers', async () => {
  await add('text')
  const db = new DatabaseSync(where.file)
  db.exec('BEGIN IMMEDIATE')
  const history = startHistory()
  const writing = history.record({ text: 'blocked' }, 'file')
  expect(await Promise.race([writing, sleep(2000, 'still free')])).toBe('still free')
  await writing
  expect(history.problem).toBe(`${where.file} is locked by another program`)
  db.close()
  await history.record({ text: 'free' }, 'file')
  expect(history.problem).toBeUndefined()
})

it('names a corrupt file, which forgetting everything deletes', async () => {
  await add('text')
  writeFileSync(where.file, 'junk'.repeat(2000))
  await expect(search('text')).rejects.toThrow('is corrupt')
  await jobs.forget(where)
  expect(await add('text')).toBe(1)
})

it('names a full disk, and keeps what it had', async ({ skip }) => {
  const disk = process.env.DSH_HOME
  skip(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=256k', 'tmpfs', disk]).status !== 0, 'needs the right to mount a small disk')
  onTestFinished(() => execFileSync('umount', [disk]))
  await add('kept')
  await expect(add('filler '.repeat(100_000))).rejects.toThrow('the disk is full')
  expect(await search('kept')).toEqual(['«kept»'])
})
