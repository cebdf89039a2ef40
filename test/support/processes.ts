import { execFileSync } from 'node:child_process'

/** Every process that is still running, so no zombies. */
export function processes() {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
  return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }))
}

export const isRunning = pid => processes().some(entry => entry.pid === pid)

/** The ids of a process's own children that run one of our entries, from source or built. */
export function childrenOf(parent, entry = 'worker') {
  const ours = new RegExp(`(dist/${entry}\\.js|src/${entry}/main\\.ts)$`)
  return processes().filter(child => child.parent === parent && ours.test(child.command)).map(child => child.pid)
}
