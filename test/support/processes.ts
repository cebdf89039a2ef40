import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

interface Process {
  pid: number
  parent: number
  state: string
  command: string
}

function fromProc(pid: string): Process[] {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ')
    const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
    return [{ pid: Number(pid), parent: Number(parent), state: state!, command }]
  } catch {
    // It has just ended.
    return []
  }
}

function fromPs(): Process[] {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\S)\S* +(.*)$/gm)]
    .map(([, pid, parent, state, command]) => ({ pid: Number(pid), parent: Number(parent), state: state!, command: command! }))
}

/** Every process that is still running, so no zombies. A bare Linux has no `ps`. */
function processes(): Process[] {
  const all = process.platform === 'linux' ? readdirSync('/proc').filter(name => /^\d+$/.test(name)).flatMap(fromProc) : fromPs()
  return all.filter(({ state }) => state !== 'Z')
}

export const isRunning = (pid: number): boolean => processes().some(entry => entry.pid === pid)

/** The ids of a process's own children that run one of our entries, from source or built. */
export function childrenOf(parent: number | undefined, entry: string = 'worker'): number[] {
  const ours = new RegExp(`(dist/${entry}\\.js|src/${entry}/main\\.ts)$`)
  return processes().filter(child => child.parent === parent && ours.test(child.command)).map(child => child.pid)
}

/** A process's memory now (`VmRSS`) or at its peak (`VmHWM`). NaN once it has ended, and anywhere but on Linux. */
export function megabytesOf(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  try {
    return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6
  } catch {
    return NaN
  }
}
