import { HAN } from '../../src/engines/screen/transcribe.ts'

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index)
}

function hanOf(encoding: string, leads: number[], trails: number[]): string[] {
  const decoder = new TextDecoder(encoding)
  return leads
    .flatMap(lead => trails.map(trail => decoder.decode(Uint8Array.of(lead, trail))))
    .filter(character => /^[\u4e00-\u9fff]$/.test(character))
}

export const ASCII = String.fromCodePoint(...range(0x21, 0x7e))
export const ACCENTED = 'ÀÁÂÃÄÅÆÇÈÉÊËÍÎÑÓÔÕÖØÚÜßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿāăąĆćČčďēĘęěğīİıŁłńňōőŒœŘřŚśŞşŠšťūůűźŻżŽžșț'
export const SYMBOLS = '¡¿«»‘’“”„–—…•·°±×÷≈≠≤≥∞√©®™§¶†€£¥¢µπλαβΔΩ²³½←↑→↓↔⇒✓✗★●○■▶▼❯➜›⌘⌥⇧⌃①②③④⑤'
export const CHINESE_PUNCTUATION = '，。、；：？！（）《》「」『』【】～'

/** The label of a letter in a script that the reader does not know, and of any character that is upside down. */
export const FOREIGN = '\ufffd'

export const NARROW = [FOREIGN, HAN, ...ASCII, ...ACCENTED, ...SYMBOLS, ...CHINESE_PUNCTUATION]
/** All of GB 2312. */
export const SIMPLIFIED = hanOf('gbk', range(0xb0, 0xf7), range(0xa1, 0xfe))
/** The everyday half of Big5. */
export const TRADITIONAL = hanOf('big5', range(0xa4, 0xc5), [...range(0x40, 0x7e), ...range(0xa1, 0xfe)])
export const WIDE = [...new Set([...SIMPLIFIED, ...TRADITIONAL])]

/** Narrow characters first, then wide ones. The later entry wins, so `HAN` is labelled as the Chinese character that it is. */
export const LABELS = new Map([...NARROW, ...WIDE].map((character, index) => [character, index]))

export const isForeign = (character: string): boolean => !LABELS.has(character) && /[\p{L}\p{M}]/u.test(character)
