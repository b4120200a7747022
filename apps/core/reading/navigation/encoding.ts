import { createHash } from 'node:crypto'
import iconv from 'iconv-lite'
import type { Post } from './navigation.ts'

/** A name and a value that a form sends. */
export type Entry = [name: string, value: string]

export const URL_ENCODED = 'application/x-www-form-urlencoded'
export const MULTIPART = 'multipart/form-data'
export const PLAIN_TEXT = 'text/plain'

/** A page in UTF-16 sends UTF-8 (Encoding Standard, "get an output encoding"). */
export function outputCharset(charset: string): string {
  return charset.startsWith('utf-') || !iconv.encodingExists(charset) ? 'utf-8' : charset
}

/** Null for a character that the charset lacks. iconv-lite differs from the Encoding Standard in a few. */
function bytesOf(char: string, charset: string): string | null {
  const isJapanese = charset === 'shift_jis' || charset === 'euc-jp'
  const bytes = iconv.encode(isJapanese && char === '\u2212' ? '\uff0d' : char, charset).toString('latin1')
  if (charset === 'euc-jp' && bytes.startsWith('\x8f')) return null
  return bytes.startsWith('?') || (char === '\ufffd' && charset !== 'gb18030') ? null : bytes
}

/** The text's bytes, one character for each. What the charset lacks becomes a numeric reference. */
export function byteString(text: string, charset: string): string {
  if (charset === 'utf-8') return Buffer.from(text).toString('latin1')
  return text
    .toWellFormed()
    .replace(/\P{ASCII}/gu, (char) => bytesOf(char, charset) ?? `&#${char.codePointAt(0)};`)
}

function percent(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
}

export function formEncode(text: string, charset: string): string {
  if (charset === 'utf-8') return new URLSearchParams([['', text]]).toString().slice(1)
  return byteString(text, charset).replace(/[^\w*.-]/g, (byte) => (byte === ' ' ? '+' : percent(byte)))
}

export function formDecode(text: string, charset: string): string {
  const bytes = text
    .replaceAll('+', ' ')
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
  return fromByteString(bytes, charset)
}

export function fromByteString(bytes: string, charset: string): string {
  return iconv.decode(Buffer.from(bytes, 'latin1'), charset, { stripBOM: false })
}

export function urlEncoded(entries: Entry[], charset: string): string {
  return entries.map((entry) => entry.map((text) => formEncode(text, charset)).join('=')).join('&')
}

/** A browser writes a URL's query, but not its path, in the page's charset. */
export function resolveUrl(href: string, base: string, charset: string): URL | null {
  const encoded = href.replace(/\?[^#]*/, (query) =>
    query.replace(/\P{ASCII}/gu, (char) => byteString(char, charset).replace(/[^a-z\d]/gi, percent)),
  )
  return URL.parse(encoded, base)
}

export function partName(name: string, charset: string): string {
  return byteString(name, charset).replace(/["\r\n]/g, percent)
}

export function multipartPart([name, value]: Entry, charset: string): string {
  return `\r\nContent-Disposition: form-data; name="${partName(name, charset)}"\r\n\r\n${byteString(value, charset)}\r\n`
}

/** Postgres stores neither NUL nor bytes that are not UTF-8 as text. */
export function postOfBytes(type: string, bytes: string, charset: string): Post {
  const buffer = Buffer.from(bytes, 'latin1')
  if (charset !== 'utf-8') return { type, body: buffer.toString('base64'), isBase64: true, charset }
  return bytes.includes('\0')
    ? { type, body: buffer.toString('base64'), isBase64: true }
    : { type, body: buffer.toString() }
}

export function encodeForm(entries: Entry[], type: string, charset: string): Post {
  if (type === MULTIPART) {
    const parts = entries.map((entry) => multipartPart(entry, charset))
    // No content holds its own hash, and the same form gives the same request each time.
    const boundary = `----FormBoundary${createHash('sha256').update(parts.join('')).digest('hex').slice(0, 24)}`
    const bytes = ['', ...parts, '--\r\n'].join(`--${boundary}`)
    return postOfBytes(`${MULTIPART}; boundary=${boundary}`, bytes, charset)
  }
  if (type === PLAIN_TEXT) {
    const text = entries.map(([name, value]) => `${name}=${value}\r\n`).join('')
    return postOfBytes(type, byteString(text, charset), charset)
  }
  return { type: URL_ENCODED, body: urlEncoded(entries, charset), ...(charset !== 'utf-8' && { charset }) }
}
