import { setFlagsFromString } from 'node:v8'
import { serve } from '../reader/serve.ts'
import { jobs } from './jobs.ts'

// By default V8 optimises much of the engines' WebAssembly that runs only while they load, which takes more time and
// memory than the first read. The loops of inference still reach this budget during that read.
setFlagsFromString('--wasm-tiering-budget=700000000')
setFlagsFromString('--wasm-lazy-validation')

serve(jobs)
