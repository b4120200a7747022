import { createHash } from 'node:crypto'

/** Raise this when the same body would get another fingerprint. The first release wrote no tag. */
export const FINGERPRINT_TAG = '2:'

const CDATA_OR_COMMENT = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)/gs
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?)|\s+/gs

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex')
}

export function fingerprintOf(content: Uint8Array | string): string {
  return FINGERPRINT_TAG + sha256(content)
}

export function withoutXmlComments(xml: string): string {
  const isComment = (found: string): boolean => found.startsWith('<!--') && found.endsWith('-->')
  return xml.replace(CDATA_OR_COMMENT, (found) => (isComment(found) ? '' : found)).trim()
}

/** Works on the text, since parsing would round long numbers. */
export function withoutJsonSpaces(json: string): string {
  return json.replace(STRING_OR_SPACE, '$1')
}
