import { LineError } from '../../core/url-list/entries.ts'
import { checkUrlList, type CheckedList } from '../../core/url-list/read.ts'
import { counted, whole } from '../words/numbers.ts'

const MOST_URLS = 100_000

export interface PastedUrls extends CheckedList {
  /** Why the text cannot be sent as it is: a sentence that names the first bad line. */
  problem?: string
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

function problemOf({ urls, bad: [first, ...others] }: CheckedList): string | undefined {
  if (first) {
    const more = others.length > 0 ? ` ${counted(others.length, 'more line')} cannot be used either.` : ''
    return `Line ${first.line}: ${first.problem}.${more}`
  }
  if (urls.length <= MOST_URLS) return undefined
  return `There are ${whole(urls.length)} URLs, and the limit is ${whole(MOST_URLS)}. Split the list.`
}

function read(text: string): PastedUrls {
  try {
    const list = checkUrlList(text, { source: 'pasted' })
    return { ...list, problem: problemOf(list) }
  } catch (error) {
    if (!(error instanceof LineError)) throw error
    return { urls: [], notes: [], bad: [], problem: capitalised(error.message) }
  }
}

const MOST_KEPT = 4
const kept = new Map<string, PastedUrls>()

/** Several parts of a form ask at each keystroke, and a long list is slow to read, so the last few are kept. */
export function pastedUrls(text: string): PastedUrls {
  const list = kept.get(text) ?? read(text)
  kept.delete(text)
  kept.set(text, list)
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!)
  return list
}

/** Quotes keep a URL's own commas or last bracket from being read as those of a list. */
export function asLine(url: string): string {
  return /[,;|]|'\]$/.test(url) ? `"${url}"` : url
}

/** The text without these entries. Other URLs on the same line stay. */
export function without(text: string, dropped: PastedUrls['bad' | 'urls']): string {
  const lines = new Map<number, string[]>()
  for (const { line, lastLine = line } of dropped) for (let at = line; at <= lastLine; at++) lines.set(at, [])
  const gone = new Set<unknown>(dropped)
  for (const entry of pastedUrls(text).urls)
    if (!gone.has(entry)) lines.get(entry.line)?.push(asLine(entry.text))
  return text
    .split(/\r\r?\n|[\n\r\u0085\u2028]/)
    .flatMap((line, index) => lines.get(index + 1) ?? line)
    .join('\n')
}
