import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { codeOf } from '../errors.ts'
import { checkByteCount, MAX_IMAGE_BYTES } from '../image/limits.ts'
import { expandHome } from '../paths.ts'
import type { Context, ToolRunContext } from './types.ts'

function fileService(ctx: Context): Context['fs'] {
  const fs = ctx.get('fs')
  if (!fs) throw new Error('this dsh has no file service')
  return fs
}

/** Read through the host's file service, so that its rules apply. */
export async function readFile(ctx: Context, path: string, { agent, signal }: ToolRunContext): Promise<Uint8Array> {
  const fs = fileService(ctx)
  const target = await fs.resolve(expandHome(path), { cwd: agent?.session.header.cwd, signal })
  const info = await fs.stat(target, signal)
  if (info?.type !== 'file') throw new Error(`${target.displayPath} ${info ? 'is not a file' : 'does not exist'}; list its folder to find the right path`)
  if (info.size !== undefined) checkByteCount(info.size)
  return fs.readBytes(target, signal, MAX_IMAGE_BYTES)
}

/** The file service cannot write bytes, so this applies the sandbox's rule itself. Returns the path written. */
export async function writeFileInSandbox(
  ctx: Context,
  { path, data, overwrite }: { path: string; data: Uint8Array; overwrite: boolean },
  { agent, signal }: ToolRunContext,
): Promise<string> {
  const fs = fileService(ctx)
  const policy = ctx.get('sandboxPolicy')?.resolve({ session: agent?.session })
  const workspace = policy?.workspaceRoot ?? agent?.session.header.cwd ?? process.cwd()
  const target = await fs.resolve(expandHome(path), { cwd: workspace, signal })
  if (policy?.mode === 'read-only') throw new Error('this chat is read-only, so no file can be written; the user can change its access mode')
  // Both have had their links followed.
  if (policy?.mode !== 'danger-full-access' && !fs.contains(await fs.resolve(workspace, { signal }), target)) {
    throw new Error(`${target.displayPath} is outside the workspace; give a path inside it`)
  }
  const file = fs.processPath(target)
  await mkdir(dirname(file), { recursive: true })
  if (overwrite) await rm(file, { force: true })
  // Exclusive creation also refuses a dangling link, which could lead anywhere.
  await writeFile(file, data, { flag: 'wx' }).catch((cause: unknown) => {
    throw codeOf(cause) === 'EEXIST' ? new Error(`${target.displayPath} exists; choose another path, or set overwrite`, { cause }) : cause
  })
  return target.displayPath
}
