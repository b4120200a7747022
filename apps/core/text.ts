import { isAscii, isUtf8 } from 'node:buffer'
import { decodeBuffer, getEncoding, type SnifferOptions } from 'encoding-sniffer'

/** Enough for a byte-order mark, or for the start of an XML declaration in UTF-16. */
const MARK_ONLY = 6
/** The HTML standard looks at 1,024 bytes, but browsers also heed a declaration that comes later. */
export const LATE_DECLARATION = 65_536

/**
 * The library follows the HTML standard: byte-order mark, `label`, declaration in the text, default. The standard
 * leaves the last two to the caller. Text that is valid UTF-8 is taken for that, whatever markup it quotes.
 */
function optionsFor(bytes: Uint8Array, label: string | undefined): SnifferOptions {
  const isValidUtf8 = isUtf8(bytes)
  return {
    transportLayerEncodingLabel: label,
    defaultEncoding: isValidUtf8 ? 'utf-8' : 'windows-1252',
    maxBytes: isValidUtf8 && (label || !isAscii(bytes)) ? MARK_ONLY : LATE_DECLARATION,
  }
}

/** The one place where bytes become text. `label` is the charset that came with them, as in a Content-Type. */
export function decodeText(bytes: Uint8Array, label?: string): string {
  return decodeBuffer(bytes as Buffer, optionsFor(bytes, label))
}

/** The charset that `decodeText` uses, by its standard name in lower case. */
export function charsetOf(bytes: Uint8Array, label?: string): string {
  return getEncoding(bytes, optionsFor(bytes, label)).toLowerCase()
}

/** Whether the bytes are UTF-8, or UTF-16 with a byte-order mark. */
export function isUnicode(bytes: Uint8Array): boolean {
  return isUtf8(bytes) || charsetOf(bytes, 'utf-8') !== 'utf-8'
}

/** For a file that people edit and join by the line, where one line or element in windows-1252 must not garble the others. */
export function decodeLines(bytes: Uint8Array): string {
  if (isUnicode(bytes)) return decodeText(bytes, 'utf-8')
  return asBuffer(bytes)
    .toString('latin1')
    .replace(/[\x80-\xff][^\r\n<]*/g, (rest) => decodeText(Buffer.from(rest, 'latin1')))
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}
