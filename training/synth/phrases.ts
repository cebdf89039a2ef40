import { ACCENTED, ASCII, CHINESE_PUNCTUATION, SIMPLIFIED, SYMBOLS, TRADITIONAL, WIDE } from './alphabet.ts'
import { type Corpus, legible, readText } from './corpus.ts'
import type { Random } from './random.ts'
import { TERMINAL_OUTPUT } from './terminal-output.ts'

const COMMON_SIMPLIFIED = SIMPLIFIED.slice(0, 3755)
const EXTENSIONS = 'ts js py go rs java c cpp h json yaml yml md txt log sh tsx vue css html png jpg pdf zip tar.gz exe dll ps1 psm1 mp3 mp4 xml lock sql csv'.split(' ')
const FOLDERS = 'src lib bin usr etc var opt tmp home test dist build node_modules app local share include docs api v1 utils .git .config'.split(' ')
const ACRONYMS = 'ID IO IP API UI CLI URL CI AI OK SQL CPU GPU TLS HTTP JSON XML IDE iOS OS DNS SDK PID UID INFO WARN ERROR DEBUG NULL N/A I/O IPv6 Q1 P0 x86_64 UTF-8 OK GET POST PUT TODO LOG OFF ON NO ROOT HOME HOST PORT JOIN FROM INTO OR ORDER EOF OPTIONS Q2 S3 EC2 H264'.split(' ')
const LONE_BRACKETS = '] ], ], ]; ]) ]), ]); } }, }; }) }); }] ) ), ); ): )) [ { ( [{'.split(' ')
const OPERATORS = '= = = => => -> == === != !== <= >= && || & := += -= :: <- ?? ?. ** // - + * ... |> <> -- </ /> //= /= *= **= %= |= &= ^= <<= >>= << >> ||= ??= <=> --> =~ ++ /* */ /// ..= ::<'.split(' ')
const UNITS = 'ms s KB MB GB kB MiB GiB K M px min h d x °C µs MB/s GHz'.split(' ')
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ')

const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

/** Makes up the text of a page, from real text and from the shapes that developers' values take. */
export class Phrases {
  readonly #random: Random
  readonly #corpus: Corpus

  constructor(random: Random, corpus: Corpus) {
    this.#random = random
    this.#corpus = corpus
  }

  #characters(from: ArrayLike<string>, low: number, high = low): string {
    return this.#random.several(low, high, () => this.#random.pick(from)).join('')
  }

  #twoDigits(low: number, high: number): string {
    return String(this.#random.integer(low, high)).padStart(2, '0')
  }

  readonly #fields: Record<string, () => string> = {
    word: () => this.#random.chance(0.35)
      ? this.#random.pick(this.#corpus.words)
      : this.#random.pick(this.#random.pick(this.#corpus.english).match(/[a-z]{3,}/g) ?? ['item']),
    Word: () => capitalise(this.#random.chance(0.15) ? this.#random.pick(this.#corpus.confusableWords) : this.fill('{word}')),
    WORD: () => (this.#random.chance(0.5) ? this.#random.pick(ACRONYMS) : this.fill('{word}').toUpperCase()),
    name: () => this.#any('{word}', '{word}_{word}', '{word}{Word}', '{Word}{Word}', '{word}-{word}', '{WORD}_{WORD}', '__{word}__', '{word}{n}', '{letter}{d}', '{letter}{d}', '{Word}{WORD}'),
    n: () => String(Math.floor(this.#random.scaled(1, 300)) - Number(this.#random.chance(0.3))),
    letter: () => this.#random.pick('lllioOISxvph'),
    d: () => String(this.#random.integer(0, 9)),
    number: () => String(Math.floor(this.#random.scaled(1, 1e6))),
    amount: () => this.#random.scaled(0.1, 1e7).toLocaleString('en', { maximumFractionDigits: this.#random.pick([0, 0, 1, 2]) }),
    unit: () => this.#random.pick(UNITS),
    hex: () => this.#characters('0123456789abcdef', this.#random.pick([4, 7, 7, 8, 12, 16, 32])),
    uuid: () => [8, 4, 4, 4, 12].map(length => this.#characters('0123456789abcdef', length)).join('-'),
    // Fonts have ligatures for far more combinations than any one language uses.
    operator: () => this.#random.weighted([[3, this.#random.pick(OPERATORS)], [1, this.#characters('=<>-/|*+!:&.~', 2, 3)]]),
    literal: () => this.#any('""', "''", '" "', '``', `'{letter}'`, '"{letter}"', '{d}L', '{n}L', '{n}u', '{d}.{d}f', '0x{hex}', '{d}e{d}', '-1', '[]', '{}', '"\\n"'),
    key: () => this.#characters('ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789', 2, 7),
    file: () => `${this.fill('{name}')}.${this.#random.pick(EXTENSIONS)}`,
    folder: () => this.#random.several(1, 3, () => (this.#random.chance(0.6) ? this.#random.pick(FOLDERS) : this.fill('{word}'))).join('/'),
    path: () => this.#any('/{folder}/{file}', './{folder}/{file}', '~/{folder}', '{folder}/{file}', '../{file}'),
    winpath: () => this.#any('C:/Users/{Word}/{folder}', 'D:/{folder}/{file}', 'C:/Program Files/{Word}', './{file}').replaceAll('/', '\\'),
    ip: () => this.#any('127.0.0.1', '0.0.0.0', '10.{d}.{n}.{n}', '192.168.{d}.{n}', '{n}.{n}.{n}.{n}'),
    url: () => this.#any('https://{word}.com/{folder}', 'http://localhost:{d}0{d}0/{word}', 'https://{word}.{word}.io/{word}?{word}={n}&{word}={hex}', 'www.{word}.org'),
    version: () => this.#any('{d}.{n}.{d}', 'v{d}.{d}.{n}', '{d}.{d}', '{d}.0.0-rc.{d}'),
    month: () => this.#random.pick(MONTHS),
    date: () => [this.#random.integer(1995, 2035), this.#twoDigits(1, 12), this.#twoDigits(1, 31)].join(this.#random.pick('---/')),
    time: () => [this.#twoDigits(0, 23), ...this.#random.several(1, 2, () => this.#twoDigits(0, 59))].join(':'),
    mode: () => this.#random.pick('d--l') + [...'rwxrwxrwx'].map(bit => (this.#random.chance(0.6) ? bit : '-')).join(''),
    gap: () => ' '.repeat(this.#random.integer(1, 6)),
    run: () => this.#random.pick('^^^^~~~---===*#._?!+/0>').repeat(this.#random.scaled(1, 24)),
    dots: () => '.'.repeat(this.#random.integer(4, 30)),
    frame: () => '─'.repeat(this.#random.integer(1, 12)),
    symbol: () => this.#random.pick([...SYMBOLS]),
    noise: () => this.#characters(this.#random.pick([ASCII, ASCII, ACCENTED + 'aeinorst', 'Il1|iO0o5S8B2Zrnm', '`\'",.;:_-~^!|()[]{}<>/\\']), 1, 7),
    text: () => this.#random.pick(this.#corpus.english).split(' ').slice(0, this.#random.integer(2, 9)).join(' '),
    chinese: () => this.label('zh-cn'),
    code: () => this.code(6).find(line => line.trim())?.trim() ?? 'pass',
    value: () => this.value(),
  }

  #any(...templates: string[]): string {
    return this.fill(this.#random.pick(templates))
  }

  fill(template: string): string {
    return template.replace(/\{(\w+)\}/g, (whole, field: string) => this.#fields[field]?.() ?? whole)
  }

  value(): string {
    return this.#any(
      '{n}', '{d}', '{number}', '{amount}', '{amount}', '${amount}', '{amount} €', '¥{amount}', '£{n}.{d}{d}', '{n}.{d}%', '-{n}.{d}', '+{n}%',
      '{n} {unit}', '{n}{unit}', '{d}0{unit}', '{n}m {n}s', '1{d}0{d}', '{uuid}', '{word}={n}', '{word}={hex}', '{n}.{d}{unit}', '{date}', '{date} {time}', '{time}', '{time} PM', '{month} {n}, 20{d}{d}', '{d}/{n}/20{d}{d}', '{hex}', '#{number}',
      '{key}-{number}', '{WORD}_{WORD}', '{Word}{Word}', '{key}', '{ip}', '{ip}:{number}', '{version}', '{file}', '{path}', '{url}', '{name}', '{name}', '{Word}', '{WORD}', '{WORD}',
      '{word}@{word}.com', '({n})', '{n}/{n}', 'Ctrl+{key}', '⌘{d}', '⇧⌘P', '⌥⌃F{d}', '{winpath}', '--{word}', '{name}()', '{symbol}', '{noise}', '-', '—',
    )
  }

  /** A short interface string. */
  label(locale: string): string {
    const random = this.#random
    if (locale === 'en' && random.chance(0.4)) return this.#any('{Word}', '{Word} {word}', '{Word} {Word}', '{WORD} {word}', '{value}', '{Word}:', '{Word}...')
    if (locale === 'zh-cn' && random.chance(0.45)) return random.several(1, 3, () => random.pick(this.#corpus.chineseWords)).join('')
    const messages = this.#corpus.messages.get(locale)!
    return random.several(2, 3, () => random.pick(messages)).reduce((a, b) => (a.length < b.length ? a : b))
  }

  sentence(locale: string): string {
    const random = this.#random
    if (locale.startsWith('zh')) return this.#chineseSentence(locale)
    if (locale !== 'en' || random.chance(0.2)) return random.pick(this.#corpus.messages.get(locale)!)
    const sentence = random.pick(this.#corpus.english).replace(/ /g, space => (random.chance(0.07) ? ` ${this.value()}${random.pick(['', '', ',', '.'])} ` : space))
    if (random.chance(0.05)) return sentence.toUpperCase()
    return random.chance(0.3) ? sentence.replace(/"(.*?)"/g, '“$1”').replaceAll("'", '’').replaceAll('--', '—').replaceAll('...', '…') : sentence
  }

  #chineseSentence(locale: string): string {
    const random = this.#random
    const simplified = locale === 'zh-cn'
    const joined = (make: () => string): string => random.several(5, 12, () => {
      const space = random.pick(['', ' ', ' '])
      return make() + random.weighted([[22, ''], [2, random.pick('，，，。。、：')], [1, random.pick(CHINESE_PUNCTUATION)], [0.4, `“${make()}”`], [1.2, space + this.value() + space]])
    }).join('')
    return random.weighted<() => string>([
      [2, () => random.pick(simplified ? this.#corpus.simplified : this.#corpus.traditional)],
      [1, () => random.pick(this.#corpus.messages.get(locale)!)],
      [simplified ? 4 : 0, () => joined(() => random.pick(this.#corpus.chineseWords))],
      [3, () => joined(() => this.#characters(simplified ? random.pick([COMMON_SIMPLIFIED, WIDE]) : TRADITIONAL, 2))],
    ])()
  }

  /** Neighbouring lines of a real source file. */
  code(count: number): string[] {
    const random = this.#random
    const lines = readText(random.pick(random.pick(this.#corpus.code))).split('\n', 3000)
    const start = random.integer(0, Math.max(0, lines.length - count))
    // Library code is mostly comment, and screenshots are not.
    return lines.slice(start, start + 4 * count)
      .filter(line => !/^\s*(\/\/|\/?\*|# )/.test(line) || random.chance(0.2))
      .slice(0, count)
      .map(line => legible(line.slice(0, 160).replaceAll('\t', '    ')))
      // Capitals are too rare in code for the reader to learn O from 0 and I from l.
      .map(line => line.replace(/\b[a-z]{3,}/g, word => (random.chance(0.08) ? this.#any('{WORD}', `${word}{Word}`, '{Word}') : word)))
      .map(line => line.replace(/ = /g, equals => (random.chance(0.5) ? this.fill(' {operator} ') : equals)))
      // In a name like x1, only the shape tells the digit from a letter.
      .map(line => line.replace(/\b[a-z]+\b/g, word => (random.chance(0.05) ? random.pick('abcfhiklmnpqrstvwxxxyyz') + random.pick('1110') : word)))
      // With nothing beside it, a bracket is easily taken for an icon.
      .map(line => (random.chance(0.2) ? /^ */.exec(line)![0] + random.pick(LONE_BRACKETS) : line))
  }

  operators(count: number): string[] {
    const line = (): string => this.#random.several(3, 7, () => this.#any('{word}', '{n}', '{letter}{d}') + this.fill(' {operator} ')).join('')
    return Array.from({ length: count }, line)
  }

  terminal(count: number): string[] {
    const lines: string[] = []
    while (lines.length < count) lines.push(...this.fill(this.#random.pick(TERMINAL_OUTPUT)).split('\n'))
    return lines
  }
}
