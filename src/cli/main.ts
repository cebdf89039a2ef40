#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { codeOf, messageOf } from '../errors.ts'
import { packageFile } from '../package.ts'
import { type Invocation, parseInvocation, USAGE, UsageError } from './arguments.ts'
import { complain, print } from './output.ts'
import { loadSettings } from './settings.ts'

async function run({ command, operands, flags }: Invocation): Promise<boolean> {
  if (flags.help || flags.version) {
    await print(flags.help ? USAGE : JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version)
    return true
  }
  const settings = await loadSettings(flags)
  if (command === 'doctor') return (await import('./doctor.ts')).doctor(settings)
  for (const problem of settings.problems) complain(`config: ${problem}`)
  const args = [operands, flags, settings.config] as const
  if (command === 'read') return (await import('./read.ts')).readAll(...args)
  if (command === 'analyze') return (await import('./tools.ts')).analyzeAll(...args)
  if (command === 'describe') return (await import('./tools.ts')).describeAll(...args)
  if (command === 'render') return (await import('./tools.ts')).render(...args)
  return (await import('./history.ts')).runHistoryCommand(command, ...args)
}

// `readshot … | head` closes the pipe early, which is no fault.
process.stdout.on('error', error => {
  if (codeOf(error) !== 'EPIPE') complain(messageOf(error))
  process.exit(codeOf(error) === 'EPIPE' ? 0 : 1)
})

try {
  process.exitCode = (await run(parseInvocation(process.argv.slice(2)))) ? 0 : 1
} catch (error) {
  complain(messageOf(error))
  process.exitCode = error instanceof UsageError ? 2 : 1
}
