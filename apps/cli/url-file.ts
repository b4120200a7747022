import type { StartUrl } from '../client/index.ts'
import { MAX_URLS } from '../core/jobs/spec.ts'
import { decodeLines, isUnicode } from '../core/text.ts'
import { LineError } from '../core/url-list/entries.ts'
import { readUrlList } from '../core/url-list/read.ts'
import { UsageError } from './exit-codes.ts'
import { nameOfInput, readInput } from './files.ts'

export interface UrlFile {
  urls: StartUrl[]
  /** What was left out or is in doubt, for the user to see. */
  notes: string[]
}

/** The same as a job's own limit. */
const MOST_BYTES = 64 * 1024 * 1024
/** Room for blank lines and repeats. A longer file is refused before it is parsed. */
const MOST_LINES = 250_000
const MOST_NOTES = 5
const MOST_STRAY_CONTROLS = 8

const NOT_TEXT = {
  'PK\x03\x04':
    'a workbook (.xlsx, .ods, .numbers) or a zip archive. Save the sheet as CSV, and give that file',
  '\xd0\xcf\x11\xe0': 'an Excel or Word file. Save it as CSV or plain text, and give that file',
  '\x1f\x8b': 'compressed. Unpack it first: gunzip -c FILE | treadlight crawl --urls -',
  '%PDF-': 'a PDF. Copy its URLs into a text file, one to a line',
  '{\\rtf': 'rich text. Save it as plain text (in TextEdit: Format, Make Plain Text)',
}

function textOf(bytes: Buffer, name: string): string {
  const start = bytes.toString('latin1', 0, 8)
  const kind = Object.entries(NOT_TEXT).find(([signature]) => start.startsWith(signature))?.[1]
  if (kind) throw new UsageError(`${name} is ${kind}.`)
  const text = decodeLines(bytes)
  if ((text.slice(0, 4096).match(/[\0-\x08]/g) ?? []).length <= MOST_STRAY_CONTROLS) return text
  throw new UsageError(
    `${name} is not a text file, or is in UTF-32 or in UTF-16 without a byte-order mark. Save it as UTF-8.`,
  )
}

/** Reads a list or a table of URLs. `column` picks among several columns of URLs, by name or number. */
export function parseUrlFile(bytes: Buffer, name: string, column?: string): UrlFile {
  const tooMany = new UsageError(
    `${name} is too long for one job, which takes 100,000 URLs in 250,000 lines and 64 MiB. Split it.`,
  )
  if (bytes.length > MOST_BYTES) throw tooMany
  // Counted before decoding, which is slow for mixed encodings. The zero bytes are those of UTF-16.
  const lines = bytes.toString('latin1').split(/(?:\r\0?){0,2}\n|\r/, MOST_LINES + 1)
  if (lines.length > MOST_LINES) throw tooMany
  const text = textOf(bytes, name)
  try {
    const list = readUrlList(text, { source: /\.[ct]sv$/i.test(name) ? 'spreadsheet' : 'file', column })
    if (list.urls.length > MAX_URLS) throw tooMany
    if (list.urls.length === 0)
      throw new UsageError(`${name} has no URLs. Put one on each line, such as https://shop.example/page.`)
    const notes = list.notes.slice(0, MOST_NOTES).map((note) => `${name}, ${note}`)
    if (list.notes.length > MOST_NOTES)
      notes.push(`${name}: ${list.notes.length - MOST_NOTES} more notes like these.`)
    if (!isUnicode(bytes))
      notes.push(
        `${name} is not UTF-8, so it is read as windows-1252. If it is in another encoding, save it as UTF-8.`,
      )
    return { urls: list.urls.map(({ url, meta }) => (meta ? { url, meta } : { url })), notes }
  } catch (error) {
    throw error instanceof LineError ? new UsageError(`${name}, ${error.message}`) : error
  }
}

export async function readUrlFile(path: string, column?: string): Promise<UrlFile> {
  return parseUrlFile(await readInput(path, MOST_BYTES), nameOfInput(path), column)
}
