import { createChain } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { type Bounds, downscale } from '../image/downscale.ts'
import { read, type ReadJob } from './read.ts'

const chain = createChain()

export const jobs = {
  read: (job: ReadJob) => read(chain, job),
  warm: (options: ReadOptions) => chain.warm(options),
  status: ({ options, selfTest }: { options: ReadOptions; selfTest?: boolean }) => chain.status(options, { selfTest }),
  downscale: ({ data, bounds }: { data: Uint8Array; bounds: Bounds }) => downscale(data, bounds),
}

export type WorkerJobs = typeof jobs
