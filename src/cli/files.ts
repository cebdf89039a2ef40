import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { getSystemErrorMap } from 'node:util'
import { messageOf } from '../errors.ts'
import { checkByteCount, MAX_IMAGE_BYTES } from '../image/limits.ts'

/** The bytes of a file, a pipe or stdin (`-`). More than the limit is refused without being read. */
export async function readInput(file: string): Promise<Uint8Array> {
  const info = file === '-' ? undefined : await stat(file)
  if (info?.isDirectory()) throw new Error('this is a folder; name the images in it')
  if (info?.isFile()) {
    checkByteCount(info.size)
    return readFile(file)
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    chunks.push(chunk)
    size += chunk.length
    if (size > MAX_IMAGE_BYTES) throw new Error(`the input is over the limit of ${MAX_IMAGE_BYTES / 2 ** 20} MiB`)
  }
  return Buffer.concat(chunks)
}

/** "no such file or directory", without the code and the path that Node puts around it. */
export function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error)
}
