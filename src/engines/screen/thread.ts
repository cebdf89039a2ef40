// The other end of threads.ts.
import { parentPort } from 'node:worker_threads'
import type { Raster } from '../../page.ts'
import type { Stretch } from './crop.ts'
import { loadNetworks } from './networks.ts'
import { type Band, sightLines } from './sight.ts'
import { transcribe } from './transcribe.ts'

const networks = await loadNetworks()

const jobs = {
  sight: (piece: Raster, band: Band) => sightLines(networks.finder, piece, band),
  transcribe: (piece: Raster, stretches: Stretch[]) => transcribe(networks, piece, stretches),
}

export type ThreadJobs = typeof jobs

parentPort!.on('message', async ({ job, piece, details }: { job: keyof ThreadJobs; piece: Raster; details: never }) => {
  parentPort!.postMessage(await jobs[job](piece, details))
})
parentPort!.postMessage('ready')
