import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '').split(delimiter).map(folder => join(folder, name)).find(path => existsSync(path))
}

/** For `skipIf`. `.ci/run` installs every program that a test needs, so there a missing one is a failure. */
export function lacks(...names: string[]): boolean {
  const missing = names.filter(name => !findProgram(name))
  if (missing.length > 0 && process.env.REQUIRE_PROGRAMS) throw new Error(`not on PATH: ${missing.join(', ')}`)
  return missing.length > 0
}
