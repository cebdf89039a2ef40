// Pure, so that config validation can use it in the host process.

export const ENGINE_NAMES = ['screen', 'vision', 'windows', 'tesseract'] as const
export type EngineName = (typeof ENGINE_NAMES)[number]

/** Everything that can change what a read returns. */
export interface ReadOptions {
  /** As `parseLanguages` takes it. */
  language: string
  /** Tesseract's page segmentation mode. */
  psm: number
  engines: readonly EngineName[]
  tessdataDir?: string
}

export function defaultEngines(platform: NodeJS.Platform = process.platform): EngineName[] {
  if (platform === 'darwin') return ['screen', 'vision', 'tesseract']
  return platform === 'win32' ? ['screen', 'windows', 'tesseract'] : ['screen', 'tesseract']
}
