import { sizeGuard, TOO_MANY_RECORDS } from '../size.ts'
import type { PRESETS } from './fields.ts'
import { entryPage, openPage, type ExtractSource, type Page } from './page.ts'
import { readJobPosting } from './presets/job-posting.ts'
import { readProduct } from './presets/product.ts'
import { fieldsReader, storableRecord } from './read-fields.ts'
import type { ExtractRules, FieldRecord } from './rules.ts'
import { scopesOf } from './scopes.ts'

const PRESET_READERS: Record<keyof typeof PRESETS, (page: Page) => FieldRecord> = {
  product: readProduct,
  jobPosting: readJobPosting,
}

/** The records of one page, for rules that `extractProblem` has passed. Without `each` there is exactly one. */
export function extractRecords(source: ExtractSource, rules: ExtractRules): FieldRecord[] {
  const page = openPage(source, rules.locale)
  const readPreset = rules.preset && PRESET_READERS[rules.preset]
  const readFields = fieldsReader(rules.fields ?? {}, page)
  const counted = sizeGuard(TOO_MANY_RECORDS)
  return scopesOf(source, rules.each).map((scope) => {
    const preset = readPreset?.(rules.each === undefined ? page : entryPage(page, scope))
    return storableRecord(counted(Object.assign(preset ?? {}, readFields(scope))))
  })
}
