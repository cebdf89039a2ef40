import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** For large buffers, which lie outside the JavaScript heap and so give V8 no reason to hurry. */
export function collectGarbage(): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc()')
}
