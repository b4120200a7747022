import { tidyStartUrl } from '../reading/urls.ts'
import {
  hasScheme,
  isMeantAsUrl,
  isUrl,
  isWholeUrl,
  LineError,
  namesUrls,
  NO_URL,
  type Entry,
} from './entries.ts'
import { readTable } from './table.ts'

// The command line and the dashboard both use this, so it must run in a browser too.

export interface ListOptions {
  /** A `spreadsheet` is a .csv or .tsv file. In a `pasted` list a person sees each line, so each is taken as it stands. */
  source: 'file' | 'spreadsheet' | 'pasted'
  /** Picks among several columns of URLs, by name or number. */
  column?: string
}

export interface UrlList {
  /** Distinct. `text` is the URL as it was written. */
  urls: (Entry & { url: string })[]
  /** What was left out or is in doubt, for the user to see. */
  notes: string[]
}

export interface CheckedList extends UrlList {
  bad: (Entry & { problem: string })[]
}

/** Colour codes come from `grep --color`, and Ctrl-Z ends a file that DOS tools have joined. */
const INVISIBLE = /\x1b\[[\d;]*[mK]|[\0\uFEFF\x1a]/g
const COMMENT = /^#|^\/\/\s|^sep=.$|\s#(?:\s|[a-z]|$)/i
const BULLET_OR_BRACKET = /^(?:[-*•]|\d+[.)])\s+|^\[(?=\s*["']|$)|\][,;]?$(?<=^(?:[["'].*["'])?\][,;]?)/g
/** Not a bare comma in a query, where `?from=a,https://…` may be one URL. */
const BETWEEN_URLS = /(?<!\s)\s+(?=\W?https?:\/\/)|[,;|](?=\W?https?:\/\/)(?<!\?\S{0,500})/i
const BETWEEN_QUOTED_URLS = /(?<=["'])[\s,;|]+(?=\W?https?:\/\/)/i
/** A spreadsheet pads its one column with delimiters. */
const PADDING = /(?<![,;\s])[,;\s]+$/
const QUOTED = /^["'<](.*)["'>]$/

/** In `https://shop.example/kettle,12` the comma may start a column, and nothing else in the file tells. */
function checkNotColumns(urls: Entry[], lines: string[]): void {
  const [first] = urls
  for (const delimiter of [',', ';', '|']) {
    const counts = new Set(urls.map(({ text }) => text.split(delimiter).length))
    if (!first || counts.has(1) || counts.size > 1 || lines[first.line - 1]?.startsWith('"')) continue
    const advice = `Add a first line that says which: "url" alone, or "url${delimiter}name" with a name for each column`
    throw new LineError(
      first.line,
      `"${delimiter}" may be a part of the URL, or start another column. ${advice}`,
    )
  }
}

/** URLs with no scheme, or with queries at one site, where every part shows that the line is a list. */
function joinedUrls(line: string): string[] | undefined {
  const parts = line
    .split(/[,;|\t]/)
    .map((part) => part.trim())
    .filter(Boolean)
  const site = (url: string): string | undefined => /^(?:https?:\/\/)?([^/?]*)/i.exec(url)?.[1]
  const isOneQuery = /\?\S*[,;|]\S/.test(line) && new Set(parts.map(site)).size > 1
  return parts.length > 1 && !isOneQuery && parts.every(isWholeUrl) ? parts : undefined
}

function partsOf(line: string, source: ListOptions['source']): string[] {
  if (/^"[^"\s]*"$/.test(line)) return [line]
  const parts = hasScheme(line) ? line.split(/^["']/.test(line) ? BETWEEN_QUOTED_URLS : BETWEEN_URLS) : [line]
  if (source !== 'pasted' || /^["']/.test(line)) return parts
  return parts.flatMap((part) => joinedUrls(part) ?? part)
}

/** A URL to a line, with comments and bullets. */
function readLines(text: string, { source }: ListOptions): Entry[] {
  const lines = text
    .split('\n')
    .map((line) => line.trim().split(COMMENT, 1)[0]!.trim().replace(BULLET_OR_BRACKET, ''))
  const all = lines.flatMap((whole, index) =>
    partsOf(whole, source)
      .map((part) => ({ line: index + 1, text: part.replace(PADDING, '').replace(QUOTED, '$1').trim() }))
      .filter((entry) => entry.text !== ''),
  )
  const header = all
    .slice(
      0,
      Math.max(
        all.findIndex((entry) => isMeantAsUrl(entry.text)),
        0,
      ),
    )
    .findLast((entry) => namesUrls(entry.text))
  const listed = all.filter((entry) => entry.text !== header?.text)
  if (source === 'pasted') return listed

  const spaced = listed.find((entry) => /\s/.test(entry.text) && isUrl(entry.text))
  if (spaced)
    throw new LineError(
      spaced.line,
      'the URL has a space in it. Write a space as %20, or put # before a note',
    )
  const entries = listed.map((entry): Entry =>
    isMeantAsUrl(entry.text) ? entry : { ...entry, leftOut: NO_URL },
  )
  if (!header)
    checkNotColumns(
      entries.filter(({ leftOut }) => !leftOut),
      lines,
    )
  return entries
}

/** Text with an "@" may hold a password. */
function excerpt(text: string): string {
  return text.includes('@') ? 'its text' : JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text)
}

function doubtAbout(text: string, isPasted: boolean): string | undefined {
  if (text !== text.normalize())
    return 'its accents are separate characters, and are requested so. If it fails, retype them.'
  if (!isPasted) return undefined
  if (/\s/.test(text)) return 'it has a space, and what follows is taken as a part of the URL.'
  if (/[,;|]https?:\/\//i.test(text)) return 'it is taken as one URL. If it is several, give each a line.'
  return undefined
}

/** Reads a list or a table of URLs, with every line that cannot be used. Throws a LineError if its layout is ambiguous. */
export function checkUrlList(given: string, options: ListOptions): CheckedList {
  const whole = given.replaceAll(INVISIBLE, '').replaceAll(/\r\r?\n|[\r\u0085\u2028]/g, '\n')
  const isPasted = options.source === 'pasted'
  const byUrl = new Map<string, UrlList['urls'][number]>()
  const notes: string[] = []
  const bad: CheckedList['bad'] = []
  for (const entry of readTable(whole, options) ?? readLines(whole, options)) {
    const { line, text, meta, leftOut, problem } = entry
    if (problem) bad.push({ ...entry, problem })
    else if (leftOut) notes.push(`line ${line}: ${excerpt(text)} is left out, as ${leftOut}.`)
    if (problem ?? leftOut) continue
    // The form may go on to run scripts, and then each #/route is a page.
    const tidied = tidyStartUrl(text, isPasted)
    if ('problem' in tidied) {
      const advice = isPasted ? '' : '. Correct the line, or put # before it'
      bad.push({ ...entry, problem: `${excerpt(text)} is not a usable URL: ${tidied.problem}${advice}` })
      continue
    }
    if (![text, ...Object.values(meta ?? {})].every((value) => value.isWellFormed())) {
      bad.push({ ...entry, problem: 'it has half of a character, such as an emoji that was cut off' })
      continue
    }
    const doubt = doubtAbout(text, isPasted)
    if (doubt) notes.push(`line ${line}: ${doubt}`)
    const earlier = byUrl.get(tidied.url)
    if (!earlier) byUrl.set(tidied.url, { ...entry, ...tidied })
    else if (JSON.stringify(earlier.meta) !== JSON.stringify(meta)) {
      notes.push(
        `line ${line}: the URL is also on line ${earlier.line}, whose other columns are the ones kept.`,
      )
    }
  }
  return { urls: [...byUrl.values()], notes, bad }
}

/** The same, but throws a LineError for the first line that cannot be used. */
export function readUrlList(given: string, options: ListOptions): UrlList {
  const {
    bad: [first],
    ...list
  } = checkUrlList(given, options)
  if (first) throw new LineError(first.line, first.problem)
  return list
}
