import type { StartUrl } from '../../client/index.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import { UsageError } from '../exit-codes.ts'
import { nameOfInput, readInput } from '../files.ts'
import { LineError, type Entry } from './cells.ts'
import { decodeText } from './decode.ts'
import { layoutOf } from './layout.ts'
import { readList } from './list.ts'
import { readTable } from './table.ts'

export interface UrlFile {
  urls: StartUrl[]
  /** What was left out or is in doubt, for the user to see. */
  notes: string[]
}

/** Both as a job's own limits. */
const MOST_BYTES = 64 * 1024 * 1024
const MOST_URLS = 100_000
/** Room for blank lines and repeats. A longer file is refused before it is parsed. */
const MOST_LINES = 250_000
const MOST_NOTES = 5

/** Text with an "@" may hold a password. */
function excerpt(text: string): string {
  return text.includes('@') ? 'its text' : JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text)
}

function urlOf({ line, text }: Entry): string {
  const tidied = tidyStartUrl(text)
  if ('url' in tidied) return tidied.url
  const advice = 'Mend the line, or put # before it'
  throw new LineError(line, `${excerpt(text)} is not a usable URL: ${tidied.problem}. ${advice}`)
}

function gather(entries: Entry[], name: string): UrlFile {
  const byUrl = new Map<string, Entry>()
  const notes: string[] = []
  for (const entry of entries) {
    const at = `${name}, line ${entry.line}:`
    if (entry.aside) {
      notes.push(`${at} ${excerpt(entry.text)} is left out, as ${entry.aside}.`)
      continue
    }
    const url = urlOf(entry)
    if (entry.text !== entry.text.normalize()) {
      notes.push(`${at} its accents are separate characters, and are requested so. If it fails, retype them.`)
    }
    const earlier = byUrl.get(url)
    if (!earlier) byUrl.set(url, entry)
    else if (JSON.stringify(earlier.meta) !== JSON.stringify(entry.meta)) {
      notes.push(`${at} the URL is also on line ${earlier.line}, whose other columns are the ones kept.`)
    }
  }
  const more = notes.length - MOST_NOTES
  return {
    urls: [...byUrl].map(([url, { meta }]) => (meta ? { url, meta } : { url })),
    notes: more > 0 ? [...notes.slice(0, MOST_NOTES), `${name}: ${more} more notes like these.`] : notes,
  }
}

function entriesOf(text: string, name: string, column: string | undefined): Entry[] {
  const layout = layoutOf(text, /\.[ct]sv$/i.test(name))
  return layout ? readTable(text, layout, column) : readList(text)
}

/** Reads a list or a table of URLs. `column` picks among several columns of URLs, by name or number. */
export function parseUrlFile(bytes: Buffer, name: string, column?: string): UrlFile {
  const tooMany = new UsageError(
    `${name} is too long for one job, which takes 100,000 URLs in 250,000 lines and 64 MiB. Split it.`,
  )
  if (bytes.length > MOST_BYTES) throw tooMany
  const text = decodeText(bytes, name)
  if (text.split('\n', MOST_LINES + 1).length > MOST_LINES) throw tooMany
  try {
    const file = gather(entriesOf(text, name, column), name)
    if (file.urls.length > MOST_URLS) throw tooMany
    if (file.urls.length > 0) return file
    throw new UsageError(`${name} has no URLs. Put one on each line, such as https://shop.example/page.`)
  } catch (error) {
    throw error instanceof LineError
      ? new UsageError(`${name}, line ${error.line}: ${error.message}.`)
      : error
  }
}

export async function readUrlFile(path: string, column?: string): Promise<UrlFile> {
  return parseUrlFile(await readInput(path, MOST_BYTES), nameOfInput(path), column)
}
