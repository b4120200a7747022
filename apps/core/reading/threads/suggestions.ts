import type { ExtractRules, FieldRule } from '../extract/rules.ts'
import type { GoodRecord } from '../extract/suggest/listing.ts'
import { findRepair, type RepairOutcome } from '../extract/suggest/repair.ts'
import { suggestRules, type Suggestions, type SuggestOptions } from '../extract/suggest/suggest.ts'
import { withoutPersonalData, type Body } from '../formats/body.ts'
import { sourceOf } from '../read-body.ts'
import type { ReadFailure, StoredPage } from '../reading.ts'
import { failure, pastedBody, storedBody } from './operations.ts'

export interface SuggestInput extends SuggestOptions {
  page: StoredPage | { html: string; url: string }
}

export type SuggestOutcome = { kind: 'suggested'; suggestions: Suggestions } | ReadFailure

export interface RepairInput {
  field: string
  rules: ExtractRules
  /** Whether the job removes personal data. */
  redact: boolean
  samples: { page: StoredPage; records: GoodRecord[] }[]
}

/** The kind of rule that suits pasted text. It decides how the text is read, as it will in POST /extract. */
function ruleKindFor(text: string): FieldRule {
  if (/<[a-z][^<>]{0,500}>/i.test(text)) return { css: '*' }
  const [header = '', row = ''] = text.trim().split('\n', 2)
  const isTable = [',', ';', '\t'].some((mark) => {
    const columns = header.split(mark).length
    return columns > 1 && !/[:\d]/.test(header) && row.split(mark).length >= columns
  })
  return isTable ? { json: '$' } : { pattern: '.' }
}

async function snapshotBody(page: StoredPage, redact: boolean): Promise<Body> {
  const rules = { follow: false, include: [], extract: {}, redact, redactSelectors: [], productToken: '' }
  return (await storedBody(page, rules)).body
}

async function suggestionsFor(
  { page, ...options }: SuggestInput,
  hasTime: () => boolean,
): Promise<Suggestions> {
  if ('html' in page) {
    const pasted = pastedBody(page.html, { fields: { any: ruleKindFor(page.html) } })
    const { body } = withoutPersonalData(pasted)
    const redacted = body.text === pasted.text ? undefined : { original: () => sourceOf(pasted, page.url) }
    return suggestRules(sourceOf(body, page.url), options, hasTime, redacted)
  }
  const redact = page.redaction !== null
  const body = await snapshotBody(page, redact)
  if (!body.format) throw new Error('it is a file with no text, such as an image.')
  return suggestRules(sourceOf(body, page.url), options, hasTime, redact ? {} : undefined)
}

/** It starts on no further example after `searchMs`, so that the thread's time limit does not take those that are done. */
export async function suggestFromExamples(
  input: SuggestInput,
  searchMs: number = Infinity,
): Promise<SuggestOutcome> {
  const deadline = performance.now() + searchMs
  try {
    return { kind: 'suggested', suggestions: await suggestionsFor(input, () => performance.now() < deadline) }
  } catch (error) {
    return failure(error)
  }
}

export async function repairRule({
  field,
  rules,
  redact,
  samples,
}: RepairInput): Promise<RepairOutcome | ReadFailure> {
  try {
    const read = samples.map(async ({ page, records }) => ({
      source: sourceOf(await snapshotBody(page, redact), page.url),
      records,
    }))
    return findRepair(await Promise.all(read), field, rules)
  } catch (error) {
    return failure(error)
  }
}
