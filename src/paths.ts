import { homedir } from 'node:os'
import { resolve } from 'node:path'

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** A path in dsh's home folder, which is found as dsh finds it. */
export function inDshHome(...path: string[]): string {
  return resolve(expandHome(process.env.DSH_HOME?.trim() || '~/.dsh'), ...path)
}
