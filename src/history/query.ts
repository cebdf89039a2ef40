// Typed text to FTS5 queries, and stored text to what the trigram index needs in order to answer them.

/** Entries match if they have every `wanted` and no `unwanted` of any one clause. */
export type Query = { wanted: string[]; unwanted: string[] }[]

export const MAX_QUERY_CHARS: number = 2000

const WIDE = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}'
const WORD_CHAR = `(?:(?![${WIDE}])[\\p{L}\\p{N}])`
const GAP_IN_CHINESE = /(?<=\p{Script=Han}) (?=\p{Script=Han})/gu
const LONG_WORDS = new RegExp(`(?:${WORD_CHAR}{3,}| )+`, 'gu')
/** `flatten` removes this from all text, so it is free to be a separator. */
const MARK = '\x01'

/** One line with single spaces, so that a phrase is found across a line break. */
export function flatten(text: string): string {
  return text.toWellFormed().normalize('NFC').replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ').replace(GAP_IN_CHINESE, '').trim()
}

/**
 * A trigram index cannot find one or two characters. So Chinese, symbols and short words are indexed a second time
 * with a mark between the characters: ·失·败· has a trigram for 失 and one for 失败.
 */
export function indexable(text: string): string {
  const flat = flatten(text)
  return flat + MARK + Array.from(flat.replace(LONG_WORDS, ' ')).join(MARK) + MARK
}

export function matchTerm(term: string): string {
  const chars = Array.from(term)
  const indexed = chars.length > 2 ? term : chars.length === 2 ? chars.join(MARK) : MARK + term + MARK
  return `"${indexed.replaceAll('"', '""')}"`
}

/** Never fails on syntax: an operator with nothing to act on, a lone quote and a bracket are all just text. */
export function parseQuery(typed: string): Query {
  if (typed.length > MAX_QUERY_CHARS) throw new Error(`the query has ${typed.length} characters; the limit is ${MAX_QUERY_CHARS}`)
  const tokens = [...typed.matchAll(/["“]([^"“”]+)["”](?=\s|$)|\S+/g)]
    .map(([word, phrase]) => ({ word, text: flatten(phrase ?? word) }))
    .filter(({ text }) => text)
  if (tokens.length === 0) throw new Error('the query is empty')

  const query: Query = [{ wanted: [], unwanted: [] }]
  let state: 'start' | 'term' | 'not' = 'start'
  for (const [index, { word, text }] of tokens.entries()) {
    const hasOperand = index < tokens.length - 1
    if (hasOperand && state === 'term' && (word === 'AND' || word === 'OR')) {
      if (word === 'OR') query.push({ wanted: [], unwanted: [] })
      state = 'start'
    } else if (hasOperand && state !== 'not' && word === 'NOT') {
      state = 'not'
    } else {
      query.at(-1)![state === 'not' ? 'unwanted' : 'wanted'].push(text)
      state = 'term'
    }
  }
  return query
}

/** `everything` is an expression that matches every entry, since FTS5's NOT needs something on its left. */
export function toMatch(query: Query, column: string, everything: string): string {
  const join = (terms: string[], operator: string): string => `(${terms.map(term => `${column}:${matchTerm(term)}`).join(operator)})`
  return query
    .map(({ wanted, unwanted }) => `(${wanted.length > 0 ? join(wanted, ' AND ') : everything}${unwanted.length > 0 ? ` NOT ${join(unwanted, ' OR ')}` : ''})`)
    .join(' OR ')
}

const CONTEXT_CHARS = 80

/** Returns a function that gives the text around an entry's first match, with « and » around each match in it. */
export function snippeter(query: Query): (text: string) => string {
  const patterns = query.flatMap(({ wanted }) => wanted).sort((a, b) => b.length - a.length).map(term => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    const isShortWord = new RegExp(`^${WORD_CHAR}{1,2}$`, 'u').test(term)
    const longer = `${WORD_CHAR}{${3 - Array.from(term).length}}`
    return isShortWord ? `(?<!${longer})${literal}(?!${longer})` : literal
  })
  const matches = new RegExp(patterns.join('|') || '(?!)', 'giu')
  return text => {
    const flat = flatten(text)
    matches.lastIndex = 0
    const first = matches.exec(flat)
    const start = Math.max(0, (first?.index ?? 0) - CONTEXT_CHARS)
    const end = (first ? matches.lastIndex : CONTEXT_CHARS) + CONTEXT_CHARS
    let [snippet, from] = [start > 0 ? '…' : '', start]
    for (let match = first; match && match.index < end; match = matches.exec(flat)) {
      snippet += `${flat.slice(from, match.index)}«${match[0]}»`
      from = matches.lastIndex
    }
    return (snippet + flat.slice(from, end) + (Math.max(from, end) < flat.length ? '…' : '')).replace(/\p{Surrogate}/gu, '')
  }
}
