// Usage: npm run demo [-- IMAGE...]
// Sends images through real dsh and the packed plugin to a local stand-in model, and prints what the model received.
import { accessSync } from 'node:fs'
import { resolve } from 'node:path'
import { messageOf } from '../src/errors.ts'
import { packageFile } from '../src/package.ts'
import { Dsh } from '../test/host/dsh.ts'
import { mediaOf, textOf } from '../test/host/model.ts'
import { setup as pack, TARBALL } from '../test/support/pack.ts'

const QUESTION = 'What is wrong here?'
const given = process.argv.slice(2).map(path => resolve(process.env.INIT_CWD ?? '.', path))
const paths = given.length > 0 ? given : [packageFile('docs/sample.png')]

const dsh = await Dsh.create()
try {
  for (const path of paths) accessSync(path)
  console.error('Packing the plugin and adding it to dsh…')
  pack()
  await dsh.install(TARBALL)
  console.error(`Starting dsh web and attaching ${paths.join(', ')}…`)
  await dsh.boot()
  const body = (await dsh.send(await dsh.newChat(), QUESTION, paths.map(path => ({ path }))))[0]!.body!
  const messages = body.messages.filter(({ content }) => JSON.stringify(content).includes(QUESTION))
  console.log(`\nThe text-only model ${body.model} received ${mediaOf(body).length} images and this message:\n\n${textOf({ ...body, messages })}`)
} catch (error) {
  console.error(messageOf(error))
  process.exitCode = 1
} finally {
  await dsh.stop()
}
