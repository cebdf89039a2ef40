import type { Block } from '../layout/index.ts'
import type { Box } from '../page.ts'

export type EntrySource = 'attachment' | 'file' | 'clipboard' | 'screen' | 'window' | 'watch'

export interface Entry {
  /** By `Date.now()`. */
  at: number
  source: EntrySource
  text: string
  /** The folder of the chat that read it. */
  workspace?: string
  app?: string
  title?: string
  window?: number
  frame?: Box
  blocks?: Block[]
  /** Of a window's pixels. */
  hash?: string
}

export type Hit = Omit<Entry, 'text' | 'blocks'> & { snippet: string }

/** What an agent may see. Without one, everything is. */
export interface Access {
  workspace?: string
  screen: boolean
}

export interface Filter {
  access?: Access
  /** Any part of the app's name. */
  app?: string
  limit?: number
}

export const DEFAULT_LIMIT: number = 50
export const MAX_LIMIT: number = 1000

export const isFromScreen = (source: EntrySource): boolean => source !== 'attachment' && source !== 'file'
