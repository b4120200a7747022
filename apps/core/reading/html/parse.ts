import type { Document } from 'domhandler'
import { parseFully } from './full-parser.ts'
import { parseQuickly } from './quick/parse.ts'

export { allElements, elementsNamed } from './elements.ts'
export { TooComplex } from './limits.ts'

/** The tree that a browser would build. Throws `TooComplex` for markup past the limits. */
export function parseHtml(text: string): Document {
  return parseQuickly(text) ?? parseFully(text)
}
