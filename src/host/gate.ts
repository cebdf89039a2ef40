import type { Context } from './types.ts'

export type SeesImages = (provider: string, model: string, signal?: AbortSignal) => Promise<boolean>

/** Make the host admit images for every model while the plugin is loaded. Returns a way to ask what a model really takes. */
export function openGate(ctx: Context): SeesImages {
  const { llm } = ctx
  const resolve = llm.resolveModelInfo.bind(llm)

  ctx.effect(() => {
    let open = true
    const before = Object.getOwnPropertyDescriptor(llm, 'resolveModelInfo')
    const wrapper: typeof resolve = async (...route) => {
      const info = await resolve(...route)
      if (!open || info.inputModalities?.includes('image')) return info
      return { ...info, inputModalities: [...(info.inputModalities ?? ['text']), 'image'] }
    }
    Object.defineProperty(llm, 'resolveModelInfo', { value: wrapper, configurable: true, writable: true })

    return () => {
      open = false
      // cordis hands out proxies of methods, so only the descriptor tells whether another plugin has wrapped ours since.
      if (Object.getOwnPropertyDescriptor(llm, 'resolveModelInfo')?.value !== wrapper) return
      if (before) Object.defineProperty(llm, 'resolveModelInfo', before)
      else Reflect.deleteProperty(llm, 'resolveModelInfo')
    }
  })

  return (...route) => resolve(...route).then(info => info.inputModalities?.includes('image') ?? false, () => false)
}
