import type { Drawing } from '../drawing.ts'
import { createChain } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { type Bounds, downscale } from '../image/downscale.ts'
import { encodePng } from '../image/transform.ts'
import type { SendInterim } from '../reader/child.ts'
import { load } from '../sources/load.ts'
import type { Source } from '../sources/source.ts'
import { read, type ReadJob } from './read.ts'

const chain = createChain()

async function fileOf(source: Source): Promise<Uint8Array> {
  return source.kind === 'image' && !source.region ? source.data : encodePng((await load(source)).raster)
}

export const jobs = {
  read: (job: ReadJob, sendInterim: SendInterim) => read(chain, job, sendInterim),
  warm: (options: ReadOptions) => chain.warm(options),
  status: ({ options, selfTest }: { options: ReadOptions; selfTest?: boolean }) => chain.status(options, { selfTest }),
  downscale: async ({ source, bounds }: { source: Source; bounds: Bounds }) => downscale(await fileOf(source), bounds),
  analyze: async ({ source, grid }: { source: Source; grid?: number }) => (await import('../image/analyze.ts')).analyze(await load(source), grid),
  draw: async (drawing: Drawing) => (await import('../image/draw.ts')).draw(drawing),
  openPdf: async (data: Uint8Array) => (await import('../sources/pdf.ts')).openPdf(data),
  listWindows: async () => (await import('../sources/screen.ts')).listWindows(),
  hashWindow: async (id: number) => (await import('../sources/screen.ts')).hashWindow(id),
}

export type WorkerJobs = typeof jobs
