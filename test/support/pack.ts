import { execSync } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { packageFile } from '../../src/package.ts'

const { name, version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'))

export const TARBALL: string = packageFile('.cache', `${name}-${version}.tgz`)

/** Build and pack the package, as a release would. */
export function setup(): void {
  mkdirSync(packageFile('.cache'), { recursive: true })
  execSync('npm pack --pack-destination .cache', { cwd: packageFile(), stdio: 'pipe' })
}
