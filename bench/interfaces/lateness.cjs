// Preloaded into dsh. Logs when a 20 ms timer was late, and by how much.
const { appendFileSync } = require('node:fs')

const INTERVAL_MS = 20
// So that the host's children do not load it too.
delete process.env.NODE_OPTIONS
let last = performance.now()
setInterval(() => {
  const late = performance.now() - last - INTERVAL_MS
  if (late > 5) appendFileSync(process.env.LATENESS_LOG, `${late}\n`)
  last = performance.now()
}, INTERVAL_MS).unref()
