import type { Document } from 'domhandler'
import { rememberElements } from '../elements.ts'
import { TreeBuilder } from './builder.ts'
import { NEEDS_FULL_PARSER } from './give-up.ts'
import { Tokenizer } from './tokenizer.ts'

/**
 * The same tree as `parseFully` gives, in one pass that only ever appends. Null for a page on which a browser
 * would move nodes about (a block inside misnested formatting, stray content in a table) or that has rare tags.
 */
export function parseQuickly(source: string): Document | null {
  // In a string with wide characters, `includes` stops at every zero byte.
  if (/\0/.test(source)) return null
  const text = source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source
  const builder = new TreeBuilder()
  try {
    new Tokenizer(text, builder).run()
    builder.finish()
  } catch (error) {
    if (error === NEEDS_FULL_PARSER) return null
    throw error
  }
  rememberElements(builder.stack.document, builder.stack.elements, builder.stack.marked)
  return builder.stack.document
}
