import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, parse, resolve } from 'node:path'

export interface Sample {
  path: string
  category: string
  truth: string
  /** The image shows line numbers, which the truth leaves out. */
  gutter: boolean
}

interface ManifestEntry {
  file: string
  truth: string
  category: string
  gutter?: boolean
}

/** npm runs scripts in the package's folder, but paths are typed from the user's. */
export const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path)

function listImagesWithText(folder: string): ManifestEntry[] {
  return readdirSync(folder)
    .sort()
    .filter(file => /\.(png|jpe?g|webp|gif|tiff?|avif|bmp)$/i.test(file))
    .map(file => ({ file, truth: `${parse(file).name}.txt`, category: /^(.+)-\d+$/.exec(parse(file).name)?.[1] ?? 'other' }))
    .filter(({ truth }) => existsSync(join(folder, truth)))
}

export function loadCorpus(folder: string): Sample[] {
  const manifest = join(folder, 'manifest.json')
  const entries: ManifestEntry[] = existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')) : listImagesWithText(folder)
  if (entries.length === 0) throw new Error(`${folder} has no image with its text beside it, such as code-01.png and code-01.txt`)
  return entries.map(({ file, truth, category, gutter = false }) => ({
    path: resolve(folder, file),
    category,
    truth: readFileSync(join(folder, truth), 'utf8'),
    gutter,
  }))
}
