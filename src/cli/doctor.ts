import type { Settings } from '../config.ts'
import { Reader } from '../reader/index.ts'
import { describeStatus } from '../status.ts'
import { print } from './output.ts'

/** Have each engine read a known image. All is well if one can, and the config is clean. */
export async function doctor({ config, problems }: Settings): Promise<boolean> {
  const reader = new Reader(config)
  const engines = await reader.status({ selfTest: true }).finally(() => reader.close())
  const system = `Node ${process.versions.node} on ${process.platform} ${process.arch}; language ${config.language}`
  await print([system, ...describeStatus(engines, problems)].join('\n'))
  return problems.length === 0 && engines.some(engine => engine.state === 'ready')
}
