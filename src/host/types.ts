// dsh's packages add their services and events to cordis's types. They are not installed with us, so take only types.
import type {} from '@deepseek-ai/dsh-commands'
import type {} from '@deepseek-ai/dsh-compaction'
import type {} from '@deepseek-ai/dsh-fs'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type {} from '@deepseek-ai/dsh-system-prompt'
import type {} from '@deepseek-ai/dsh-token-meter'
import type {} from '@deepseek-ai/dsh-user-approval'
import type { ImageAttachmentRef } from '@deepseek-ai/dsh-attachment'

export type { Context } from '@deepseek-ai/cordis'
export type { Agent } from '@deepseek-ai/dsh-agent'
export type { ContentBlock, GenerateOptions, ImageBlock, Message, StreamChunk } from '@deepseek-ai/dsh-llm'
export type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
export type { ToolDefinition, ToolRunContext } from '@deepseek-ai/dsh-tools'

/** Hosts from 0.1.1 on set `originalDimensions` when they have shrunk an image. */
export type ImageRef = ImageAttachmentRef & { originalDimensions?: { width: number; height: number } }
