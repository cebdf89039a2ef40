// The other end of threads.ts.
import { parentPort } from 'node:worker_threads'
import { collectGarbage } from '../../garbage.ts'
import type { Raster } from '../../page.ts'
import type { Stretch } from './crop.ts'
import { loadNetworks } from './networks.ts'
import { type Place, sightLines } from './sight.ts'
import { transcribe } from './transcribe.ts'

const networks = await loadNetworks()

const jobs = {
  sight: (band: Raster, place: Place) => sightLines(networks.finder, band, place),
  transcribe: (band: Raster, stretches: Stretch[]) => transcribe(networks, band, stretches),
}

export type ThreadJobs = typeof jobs

parentPort!.on('message', async ({ job, band, details }: { job: keyof ThreadJobs; band: Raster; details: never }) => {
  parentPort!.postMessage(await jobs[job](band, details))
})
parentPort!.postMessage('ready')
// The files that were loaded come to 17 MB in each thread.
collectGarbage()
