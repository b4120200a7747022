import { decodeLines } from '../text.ts'

/** RFC 9309 §2.5. */
export const ROBOTS_MAX_BYTES = 500 * 1024

/** The text of a robots.txt as it is parsed and stored. A body that reaches the limit counts as cut. */
export function robotsText(bytes: Uint8Array): string {
  // What is left of a damaged byte-order mark would hide the first group.
  const text = decodeLines(bytes.subarray(0, ROBOTS_MAX_BYTES))
    .replace(/^\xef\xbb?/, '')
    .replaceAll('\0', '')
  if (bytes.length < ROBOTS_MAX_BYTES) return text
  // Half of `Allow: /shop/public` would open more than the whole.
  return text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1)
}
