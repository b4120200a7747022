import type { Document } from 'domhandler'
import type { PageWarning } from '../../jobs/outcomes.ts'
import { charsetOf, decodeText } from '../../text.ts'
import { unpackBody } from '../packing.ts'
import {
  NOTHING_REMOVED,
  type ReadingRules,
  type ReceivedPage,
  type RedactionCounts,
  type StoredPage,
} from '../reading.ts'
import { redactBody, redactSelected } from '../redaction/body.ts'
import { redactText } from '../redaction/text.ts'
import { charsetLabel } from './charset.ts'
import { FORMATS, type FormatReader } from './formats.ts'
import { textFileOf } from './pdf/pdf-text.ts'
import { isBinary, isNamedAsTable, isUndeclaredUtf16, ORIGINAL_FORMAT, sniffFormat } from './sniff.ts'

const KEPT_HEADERS = [
  'content-type',
  'content-language',
  'x-robots-tag',
  'tdm-reservation',
  'tdm-policy',
  'content-usage',
  'content-signal',
  'etag',
  'last-modified',
  'link',
]
const FREE_TEXT_HEADERS = ['link', 'tdm-policy']
const ORIGINAL_CHARSET = 'x-treadlight-original-charset'

/** A body's bytes and what they say. */
export interface Body {
  bytes: Uint8Array
  headers: Record<string, string>
  /** Both are null where the bytes are not text. */
  charset: string | null
  format: FormatReader | null
  text: string
  /** Its tree, if one has been made already. */
  document: Document | null
  /** What its text lacks. */
  warnings?: PageWarning[]
}

/** Postgres refuses both NUL and lone surrogates. */
export function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed()
}

export function decodeBody(bytes: Uint8Array, charset: string | null, headers: Record<string, string>): Body {
  if (charset === null) return { bytes, headers, charset, format: null, text: '', document: null }
  return textBody(bytes, decodeText(bytes, charset), charset, headers)
}

function textBody(
  bytes: Uint8Array,
  decoded: string,
  charset: string,
  headers: Record<string, string>,
): Body {
  const format = FORMATS[sniffFormat(decoded, headers)]
  const text = format.prepare?.(decoded, headers['content-type']) ?? decoded
  return {
    bytes,
    headers,
    charset,
    format,
    text,
    document: null,
    warnings: format.warningsOf?.(text, headers),
  }
}

/** The text of a PDF, as a body of its own. PDF.js is large, so it is loaded only now. */
export async function pdfAsText(pdf: Body): Promise<Body> {
  const { readPdf } = await import('./pdf/read-pdf.ts')
  const { bytes, headers } = textFileOf(await readPdf(pdf.bytes), pdf.headers)
  return decodeBody(bytes, 'utf-8', headers)
}

/** The charset that the site used, also where redaction has since made the body UTF-8. */
export function sentCharset(body: Body): string {
  return body.headers[ORIGINAL_CHARSET] ?? body.charset ?? 'utf-8'
}

export function receiveBody({ url, bytes, headers }: ReceivedPage): Body {
  const kept: Record<string, string> = {}
  for (const name of KEPT_HEADERS) {
    const value = headers[name]
    if (value !== undefined) kept[name] = storable(value)
  }
  const type = kept['content-type']
  const charset = charsetOf(bytes, charsetLabel(type))
  if (isUndeclaredUtf16(bytes, charset))
    throw new Error('it is in UTF-16, but has no byte-order mark and names no charset.')
  if (isBinary(bytes, type, charset)) return decodeBody(bytes, null, kept)
  if (charset === 'replacement')
    throw new Error('it names a charset that browsers no longer read, such as ISO-2022-KR.')
  // Content-Disposition is not kept, since a file's name may be a person's.
  if (isNamedAsTable(url, headers)) kept[ORIGINAL_FORMAT] = 'csv'
  return decodeBody(bytes, charset, kept)
}

export async function restoreBody({ url, packed, charset, headers }: StoredPage): Promise<Body> {
  // Releases that read no tables made no note of one.
  const noted = isNamedAsTable(url, headers) ? { [ORIGINAL_FORMAT]: 'csv', ...headers } : headers
  return decodeBody(await unpackBody(packed), charset, noted)
}

/** The body as it may be stored: the same bytes if nothing had to go, else the edited text in UTF-8. */
export function withoutPersonalData(
  body: Body,
  { redact, redactSelectors, redaction }: Pick<ReadingRules, 'redact' | 'redactSelectors' | 'redaction'> = {
    redact: true,
    redactSelectors: [],
  },
): { body: Body; removed: RedactionCounts } {
  const headers = { ...body.headers }
  for (const name of FREE_TEXT_HEADERS) {
    if (redact && headers[name] !== undefined) headers[name] = redactText(headers[name])
  }
  if (!body.format) return { body: { ...body, headers }, removed: NOTHING_REMOVED }

  const { text, removed, document } = redact
    ? redactBody(body.text, body.format, redactSelectors, redaction)
    : redactSelected(body.text, body.format, redactSelectors)
  if (text === body.text) return { body: { ...body, headers, document: document ?? body.document }, removed }

  const type = headers['content-type']
  if (type !== undefined) headers['content-type'] = `${type.split(/[;,]/, 1)[0]}; charset=utf-8`
  if (body.charset !== null && body.charset !== 'utf-8') headers[ORIGINAL_CHARSET] = body.charset
  const hadMark = body.bytes[0] === 0xef && body.bytes[1] === 0xbb
  const edited = body.format.declareUtf8?.(text) ?? text
  const bytes = Buffer.from(hadMark ? `\ufeff${edited}` : edited)
  // Just what decoding the stored bytes gives, so that this reading and any later one agree.
  const stored = bytes.includes('\ufffd') ? edited.toWellFormed() : edited
  return { body: textBody(bytes, stored, 'utf-8', headers), removed }
}
