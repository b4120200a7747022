import { isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'

/** RFC 9309 §2.5. */
export const ROBOTS_MAX_BYTES = 500 * 1024

const UTF8_MARK = [0xef, 0xbb, 0xbf]

/** Line by line, so that one comment saved in a legacy encoding does not garble the UTF-8 rules. */
function decodeMixed(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[^\r\n]+/g, (line) => {
    if (!/[\x80-\xff]/.test(line)) return line
    const octets = Buffer.from(line, 'latin1')
    return isUtf8(octets) ? octets.toString() : iconv.decode(octets, 'windows-1252')
  })
}

function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return iconv.decode(bytes, 'utf-16le')
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return iconv.decode(bytes, 'utf-16be')
  // What is left of a damaged mark goes too: it would hide the first group.
  let start = 0
  while (start < UTF8_MARK.length && bytes[start] === UTF8_MARK[start]) start++
  const body = bytes.subarray(start)
  return isUtf8(body) ? body.toString() : decodeMixed(body)
}

/** The text of a robots.txt as it is parsed and stored. A body that reaches the limit counts as cut. */
export function robotsText(bytes: Uint8Array): string {
  const head = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, ROBOTS_MAX_BYTES))
  const text = decode(head).replaceAll('\0', '').toWellFormed()
  if (bytes.length < ROBOTS_MAX_BYTES) return text
  // Half of `Allow: /shop/public` would open more than the whole.
  return text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1)
}
