import { appliesTo } from './extract/fields.ts'
import { ORIGINAL_FORMAT } from './formats/sniff.ts'
import type { BodyFacts, ReadingRules } from './reading.ts'

/** A PDF is turned into text only for rules that read fields from it. */
export function readsFields(url: string, { extract }: ReadingRules): boolean {
  return extract !== undefined && appliesTo(url, extract)
}

/**
 * Whether these rules would store a body in the form that it has. Jobs of one variant differ in that for a PDF: one
 * keeps the file, and another its redacted text. `wasRead` says that these very rules have read the body before.
 */
export function hasFormFor(body: BodyFacts, url: string, rules: ReadingRules, wasRead: boolean): boolean {
  const keepsText = rules.redact && readsFields(url, rules)
  if (body.headers[ORIGINAL_FORMAT] === 'pdf') return keepsText
  // Only its bytes tell whether a binary file is a PDF. If these rules have left it as it came, it is not.
  return body.charset !== null || !keepsText || wasRead
}
