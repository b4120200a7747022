import { asBuffer } from '../../text.ts'
import type { Format } from './formats.ts'
import { parseStrictJson } from '../../json.ts'

const SIGNATURES = [
  '\x89PNG',
  '\xff\xd8\xff',
  'GIF87a',
  'GIF89a',
  'PK\x03\x04',
  '\x1f\x8b',
  '\xd0\xcf\x11\xe0',
]
const TEXT_TYPE = /^text\/|html|json|[/+]xml$|javascript/
/** The MIME Sniffing Standard's binary data bytes are the controls other than these. */
const TEXT_CONTROLS = new Set([0x09, 0x0a, 0x0c, 0x0d, 0x1b])
const SAMPLE = 1024

/** Our note among the kept headers of what a body is, where its Content-Type does not say. */
export const ORIGINAL_FORMAT = 'x-treadlight-original-format'
/** Windows calls a .csv file an Excel file. A real workbook is binary, and never gets this far. */
const TABLE_TYPE =
  /^(?:text|application)\/(?:x-)?(?:[ct]sv|(?:comma|tab)-separated-values|(?:vnd\.)?(?:ms-?)?excel)$/
const TABLE_IN_URL = /\.[ct]sv(?:$|[?&;#])/i
const TABLE_IN_DISPOSITION = /filename\*?\s*=[^;]{0,500}\.[ct]sv["']?\s*(?:;|$)/i

const HTML_DOCUMENT = /<(?:!doctype\s+html|html|head|body)[\s>]/i
const HTML_FRAGMENT =
  /^<(?:!--|(?:a|article|b|br|div|font|form|h[1-6]|header|iframe|img|li|link|main|meta|nav|ol|p|script|section|span|style|table|title|ul)[\s/>])/i

function mediaType(contentType: string | undefined): string {
  return (contentType ?? '').split(/[;,]/, 1)[0]!.trim().toLowerCase()
}

/** Markup or JSON with a zero byte beside each letter. Read as anything else, it would hide its personal data. */
export function isUndeclaredUtf16(bytes: Uint8Array, charset: string): boolean {
  return (
    !charset.startsWith('utf-16') && /^\0?[<{[](?:\0[^\0]){2}/.test(asBuffer(bytes).toString('latin1', 0, 6))
  )
}

/** A server's script may have written a byte-order mark or a notice of its own before the file. */
export function isPdf(bytes: Uint8Array, contentType: string | undefined): boolean {
  const start = asBuffer(bytes).toString('latin1', 0, SAMPLE)
  return (
    /^(?:\xef\xbb\xbf|\s)*%PDF-/.test(start) ||
    (mediaType(contentType).endsWith('pdf') && start.includes('%PDF-'))
  )
}

/** By the bytes first: text under a binary type must still be redacted, and a PDF called HTML left alone. */
export function isBinary(bytes: Uint8Array, contentType: string | undefined, charset: string): boolean {
  const start = asBuffer(bytes).toString('latin1', 0, 64).trimStart()
  if (isPdf(bytes, contentType) || SIGNATURES.some((signature) => start.startsWith(signature))) return true
  if (charset.startsWith('utf-16') || start.startsWith('\xef\xbb\xbf')) return false
  if (/^<[!?a-z][a-z -]/i.test(start)) return false

  let controls = 0
  for (const byte of bytes.subarray(0, SAMPLE)) {
    if (byte < 0x20 && !TEXT_CONTROLS.has(byte)) controls++
  }
  if (!TEXT_TYPE.test(mediaType(contentType))) return controls > 0
  return controls > 4 && controls > Math.min(bytes.length, SAMPLE) / 20 && !start.startsWith('<')
}

/** Whether only the file's name says that it is a table. A web page at such a URL is more likely an error page. */
export function isNamedAsTable(url: string, headers: Record<string, string>): boolean {
  const type = mediaType(headers['content-type'])
  if (TABLE_TYPE.test(type)) return false
  if (TABLE_IN_DISPOSITION.test(headers['content-disposition'] ?? '')) return true
  return TABLE_IN_URL.test(url) && !/html|json|xml/.test(type)
}

export function sniffFormat(text: string, headers: Record<string, string>): Format {
  if (headers[ORIGINAL_FORMAT] === 'pdf') return 'pdf'
  const type = mediaType(headers['content-type'])
  const start = text.trimStart().slice(0, SAMPLE)
  if (!start.startsWith('<')) {
    if (type.includes('json')) return 'json'
    if (/^[{[]/.test(start) && parseStrictJson(text) !== undefined) return 'json'
    const isTable = TABLE_TYPE.test(type) || headers[ORIGINAL_FORMAT] === 'csv'
    // A cell may hold markup, but a page has it on its first line.
    if (isTable && !HTML_DOCUMENT.test(start.split('\n', 1)[0]!)) return 'csv'
    return type.includes('html') || (type !== 'text/plain' && HTML_DOCUMENT.test(start)) ? 'html' : 'text'
  }

  const root = /<([a-z][^\s/>]*)/i.exec(start)?.[1]?.toLowerCase()
  if (root === 'html') return 'html'
  if (start.startsWith('<?xml') && /^(?:rss|feed|rdf:rdf|urlset|sitemapindex)$/.test(root ?? '')) return 'xml'
  if (type.includes('html') || /^<!doctype\s+html/i.test(start)) return 'html'
  if (type.endsWith('xml') || start.startsWith('<?xml')) return 'xml'
  return HTML_DOCUMENT.test(start) || HTML_FRAGMENT.test(start) ? 'html' : 'xml'
}
