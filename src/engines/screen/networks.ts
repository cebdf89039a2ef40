import { readFile } from 'node:fs/promises'
import { env, InferenceSession } from 'onnxruntime-web'
import { packageFile } from '../../package.ts'
import { type Pairs, parsePairs } from './chinese.ts'

/** The characters that the two classifiers choose from, by index. */
export interface Alphabet {
  narrow: string
  wide: string
}

export interface Networks {
  finder: InferenceSession
  reader: InferenceSession
  narrow: InferenceSession
  wide: InferenceSession
  alphabet: Alphabet
  pairs: Pairs
}

async function load<Loaded>(file: string, parse: (bytes: Buffer) => Loaded | Promise<Loaded>): Promise<Loaded> {
  try {
    return await parse(await readFile(packageFile('models', file)))
  } catch (cause) {
    throw new Error(`models/${file} could not be loaded, so reinstall the plugin (${(cause as Error).message})`, { cause })
  }
}

export async function loadNetworks(): Promise<Networks> {
  env.wasm.numThreads = 1
  env.logLevel = 'fatal'
  // The graphs are written as they should run, so optimising them would only slow the start.
  const session = (name: string): Promise<InferenceSession> =>
    load(`${name}.onnx`, bytes => InferenceSession.create(bytes, { logSeverityLevel: 4, graphOptimizationLevel: 'disabled' }))
  const alphabet = await load('alphabet.json', bytes => JSON.parse(bytes.toString()) as Alphabet)
  return {
    finder: await session('finder'),
    reader: await session('reader'),
    narrow: await session('narrow'),
    wide: await session('wide'),
    alphabet,
    pairs: await load('pairs.bin', bytes => parsePairs(bytes, alphabet.wide.length)),
  }
}
