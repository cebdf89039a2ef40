import type { Box } from '../page.ts'

/** Where pixels come from, as the child process is told it. */
export type Source = { kind: 'image'; data: Uint8Array; region?: Box }
