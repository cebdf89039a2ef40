// Opening the history file. It is opened for each job, so a file that was mended or deleted meanwhile is no trouble.
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../errors.ts'

export const SCHEMA_VERSION: number = 1

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, source TEXT NOT NULL, scope TEXT NOT NULL, workspace TEXT,
    app TEXT, title TEXT, window INTEGER, frame TEXT, hash TEXT, text TEXT NOT NULL, blocks TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS by_time ON entries (at);
  CREATE INDEX IF NOT EXISTS by_window ON entries (window) WHERE window IS NOT NULL;
  CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (text, app, scope, tokenize = 'trigram', content = '', contentless_delete = 1);
  PRAGMA user_version = ${SCHEMA_VERSION};
`

const BUSY_TIMEOUT_MS = 10_000
const [BUSY, CORRUPT, FULL, NOT_A_DATABASE] = [5, 11, 13, 26]
const NEEDS_NODE = `history needs Node 22.19 or later, for node:sqlite; this is Node ${process.versions.node}`

export class DamagedFile extends Error {}

const sqliteCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff

function explain(cause: unknown, file: string): Error {
  const [code, message] = [sqliteCode(cause), messageOf(cause)]
  if (message.includes('no such module: fts5')) return new Error(NEEDS_NODE, { cause })
  if (code === CORRUPT || code === NOT_A_DATABASE) return new DamagedFile(`${file} is corrupt; "readshot forget --all" deletes it`, { cause })
  if (code === BUSY) return new Error(`${file} is locked by another program`, { cause })
  if (code === FULL || message.startsWith('ENOSPC')) return new Error(`${file} cannot be written: the disk is full`, { cause })
  return new Error(`${file}: ${message}`, { cause })
}

export function transaction<T>(db: DatabaseSync, work: () => T): T {
  // After an error the connection is closed, which rolls back.
  db.exec('BEGIN IMMEDIATE')
  const result = work()
  db.exec('COMMIT')
  return result
}

async function createSchema(db: DatabaseSync): Promise<void> {
  // SQLite does not wait for this lock by itself, and two processes may both be first.
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; await sleep(20)) {
    try {
      db.exec('PRAGMA journal_mode = WAL')
      break
    } catch (error) {
      if (sqliteCode(error) !== BUSY || Date.now() > deadline) throw error
    }
  }
  transaction(db, () => db.exec(SCHEMA))
}

/** Without `create`, a missing file is an empty history and stays missing. */
export async function withDatabase<T>(file: string, { create }: { create: boolean }, use: (db: DatabaseSync) => T): Promise<T> {
  const sqlite = await import('node:sqlite').catch((cause: unknown) => Promise.reject(new Error(NEEDS_NODE, { cause })))
  let db: DatabaseSync | undefined
  try {
    if (create && !existsSync(file)) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
      // SQLite gives its log the same permissions.
      closeSync(openSync(file, 'a', 0o600))
    }
    db = new sqlite.DatabaseSync(existsSync(file) ? file : ':memory:')
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY`)
    const version = Number(db.prepare('PRAGMA user_version').get()!.user_version)
    if (version > SCHEMA_VERSION) throw new Error(`written by a newer dsh-readshot (format ${version}); update this one to use it`)
    if (version === 0) await createSchema(db)
    return use(db)
  } catch (error) {
    throw explain(error, file)
  } finally {
    db?.close()
  }
}
