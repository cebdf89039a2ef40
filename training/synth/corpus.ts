import { readFileSync } from 'node:fs'
import { mo } from 'gettext-parser'
import { assetFiles } from '../assets.ts'
import { LOCALES } from '../sources.ts'
import { isForeign, LABELS } from './alphabet.ts'

/** Real text to draw. */
export interface Corpus {
  /** For each language, the paths of its files. */
  code: string[][]
  english: string[]
  words: string[]
  /** Common words whose capital looks like a digit or an l. */
  confusableWords: string[]
  simplified: string[]
  traditional: string[]
  /** Chinese words, each repeated by a damped measure of its frequency. */
  chineseWords: string[]
  /** Interface strings by locale, `en` included. */
  messages: Map<string, string[]>
}

const CODE: [string, RegExp][] = [
  ['libpython3.11-stdlib', /\.py$/], ['python3-django', /\.py$/], ['python3-django', /\.(html|css|js)$/],
  ['golang-1.19-src', /src\/(net|os|cmd\/go|database|encoding|sync)\/.*\.go$/], ['rust-src', /(library\/std|tools\/cargo).*\.(rs|toml)$/],
  ['libstdc++-12-dev', /\.(h|tcc)$/], ['libruby3.1', /\.rb$/], ['php-twig', /\.php$/], ['openjdk-17-source', /\.java$/],
  ['npm', /\.js$/], ['npm', /\.json$/], ['npm', /\.md$/], ['node-axios', /\.(ts|js|md)$/], ['bash-completion', /completions\//],
  ['ansible-core', /\.(ya?ml|ps1|psm1|cs)$/], ['postgresql-15', /\.(sql|sample)$/],
  ['perl-modules-5.36', /\.pm$/],
]

export const readText = (path: string): string => readFileSync(path, 'utf8')

/** Drop what has no label. */
export const legible = (text: string): string => text.replace(/[^ -~]/gu, character => (LABELS.has(character) ? character : ''))

function sentences(name: string, files: RegExp, keep: RegExp): string[] {
  const lines = assetFiles(name, files).flatMap(path => readText(path).split('\n'))
  const plain = lines.map(line => line.replace(/<[^>]*>|\\f[A-Z]|\\[&-]|.\[[\d;]*m|:\w+:|``|&\w+;/g, '').replace(/\s+/g, ' ').trim())
  return [...new Set(plain.filter(line => keep.test(line)).map(legible))]
}

function loadMessages(): Map<string, string[]> {
  const clean = (text: string): string =>
    [...text.replace(/\(([~_])(\w)\)/g, '($2)').replace(/[~_]|%[A-Z\d]+|\$\(\w+\)|<[^>]*>/g, '').replace(/\s+/g, ' ').trim()]
      .filter(character => character === ' ' || LABELS.has(character) || isForeign(character)).join('')
  const distinct = (texts: string[]): string[] => [...new Set(texts)].map(clean).filter(Boolean)
  const messages = new Map<string, string[]>()
  for (const locale of LOCALES) {
    const entries = assetFiles(`libreoffice-l10n-${locale}`, /\/(cui|sw|sc|svx|sfx|dba|sd)\.mo$/)
      .flatMap(path => Object.values(mo.parse(readFileSync(path)).translations))
      .flatMap(context => Object.values(context))
      .filter(entry => entry.msgid)
    messages.set(locale, distinct(entries.map(entry => entry.msgstr[0] ?? '')))
    if (locale === 'de') messages.set('en', distinct(entries.map(entry => entry.msgid)))
  }
  return messages
}

export function loadCorpus(): Corpus {
  const prose = /^[A-Za-z].* [a-z]+ .* [a-z]+ /
  const chinese = /^[^.].*\p{Script=Han}{4}/u
  const dictionary = readText(assetFiles('python3-jieba', /jieba\/dict\.txt$/)[0]!).split('\n').map(line => line.split(' '))
  const messages = loadMessages()
  return {
    code: CODE.map(([name, pattern]) => assetFiles(name, pattern).filter(path => !path.includes('.min.'))),
    english: [
      ...sentences('python3.11-doc', /_sources\/(tutorial|howto|faq|whatsnew|using)\/.*\.txt$/, prose),
      ...sentences('git-doc', /git-[a-f].*\.txt$/, prose),
      ...sentences('fortunes', /fortunes\/(computers|science|work|wisdom|literature|people|education|food|law)$/, prose),
    ],
    words: readText(assetFiles('wamerican', /dict\/american-english$/)[0]!).split('\n').filter(word => /^[a-z]{2,10}$/.test(word)),
    simplified: [
      ...sentences('manpages-zh', /zh_CN/, chinese),
      ...sentences('debian-reference-zh-cn', /\.html$/, chinese),
      ...sentences('fortunes-zh', /fortunes\/chinese$/, chinese),
    ],
    traditional: [...sentences('manpages-zh', /zh_TW/, chinese), ...sentences('debian-reference-zh-tw', /\.html$/, chinese)],
    chineseWords: dictionary.flatMap(([word = '', count]) =>
      legible(word) === word && word ? Array<string>(Math.floor(Number(count) ** 0.55 / 3)).fill(word) : []),
    confusableWords: messages.get('en')!.join(' ').match(/\b[OI][a-z]+/g)!,
    messages,
  }
}
