// Pure, so that config validation can use it in the host process.

export interface Language {
  /** The name of tesseract's data file, such as `chi_sim`. */
  code: string
  /** A BCP-47 tag, such as `zh-Hans`. It has a region only if the user gave one. */
  tag: string
  /** An ISO 15924 code, such as `Hans`. */
  script: string
}

/** Tesseract's codes that are plain ISO 639-2, from which `Intl` derives the tag. */
const ISO_CODES = `afr amh ara asm aze bel ben bod bos bre bul cat ceb ces chr cos cym dan deu div dzo ell eng enm epo est eus fao
  fas fil fin fra frm fry gla gle glg grc guj hat heb hin hrv hun hye iku ind isl ita jav jpn kan kat kaz khm kir kmr kor lao lat
  lav lit ltz mal mar mkd mlt mon mri msa mya nep nld nor oci ori pan pol por pus que ron rus san sin slk slv snd spa sqi srp sun
  swa swe syr tam tat tel tgk tha tir ton tur uig ukr urd uzb vie yid yor`.split(/\s+/)

const OTHER_CODES: Record<string, string> = {
  chi_sim: 'zh-Hans',
  chi_tra: 'zh-Hant',
  aze_cyrl: 'az-Cyrl',
  srp_latn: 'sr-Latn',
  uzb_cyrl: 'uz-Cyrl',
  frk: 'de-Latf',
}

const ALIASES: Record<string, string> = { nb: 'no', nn: 'no', yue: 'zh' }

function languageOf(code: string, tag: string): Language {
  const locale = new Intl.Locale(tag)
  return { code, tag: locale.baseName, script: locale.maximize().script ?? 'Latn' }
}

/** A known code, or a variant of one such as `jpn_vert`. */
function fromCode(code: string): Language | undefined {
  if (!/^[a-z]{3}(_[a-z0-9]+)*$/.test(code)) return undefined
  const other = Object.keys(OTHER_CODES).find(known => code === known || code.startsWith(`${known}_`))
  if (other) return languageOf(code, OTHER_CODES[other]!)
  return ISO_CODES.includes(code.slice(0, 3)) ? languageOf(code, code.slice(0, 3)) : undefined
}

function fromTag(text: string): Language | undefined {
  let locale: Intl.Locale
  try {
    locale = new Intl.Locale(text.replaceAll('_', '-'))
  } catch {
    return undefined
  }
  const language = ALIASES[locale.language] ?? locale.language
  const { script } = locale.maximize()
  const sameLanguage = [...ISO_CODES, ...Object.keys(OTHER_CODES)]
    .map(code => fromCode(code)!)
    .filter(known => known.tag.split('-')[0] === language)
  const match = sameLanguage.find(known => known.script === script) ?? sameLanguage[0]
  return match && { ...match, tag: locale.region ? `${match.tag}-${locale.region}` : match.tag }
}

/** Parse `eng+chi_sim` or `zh-Hans,en-US`, in any letter case. Throws a `RangeError` that names what it does not know. */
export function parseLanguages(text: string): Language[] {
  const languages: Language[] = []
  for (const name of text.split(/[\s+,;，、]+/).filter(Boolean)) {
    const language = fromCode(name.toLowerCase().replace(/^chi-/, 'chi_')) ?? fromTag(name)
    if (!language) {
      throw new RangeError(
        `unknown language ${JSON.stringify(name)}; expected a tesseract code (chi_sim) or a BCP-47 tag (zh-Hans)`,
      )
    }
    if (!languages.some(({ code }) => code === language.code)) languages.push(language)
  }
  if (languages.length === 0) throw new RangeError('no language given; expected one such as eng+chi_sim')
  return languages
}

/** Whether the screen engine has the language's script. */
export function isScreenScript({ script }: Language): boolean {
  return ['Latn', 'Hans', 'Hant'].includes(script)
}

/** The entry of a system's list that serves a language: its region's if there is one, else any with its script. */
export function matchTag(language: Language, offered: readonly string[]): string | undefined {
  const wanted = new Intl.Locale(language.tag).maximize()
  const matches = offered.filter(tag => fromTag(tag)?.code === fromTag(language.tag)?.code)
  const exact = matches.filter(tag => new Intl.Locale(tag).language === wanted.language)
  return exact.find(tag => new Intl.Locale(tag).region === wanted.region) ?? exact[0] ?? matches[0]
}

/** For `/ocr` and `readshot doctor`, which is where the note about unread text sends people. */
export const HOW_TO_ADD_A_LANGUAGE: string =
  'To read another language, add it to `language`, as in eng+chi_sim+rus or en,zh-Hans,ko. Each engine then says here what it lacks for it.'
