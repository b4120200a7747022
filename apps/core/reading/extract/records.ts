import type { PageWarning } from '../../jobs/outcomes.ts'
import { withoutMatches } from '../html/prune.ts'
import { sizeGuard, TOO_MANY_RECORDS } from '../size.ts'
import type { PRESETS } from './fields.ts'
import { entryPage, openPage, type ExtractSource, type Page } from './page.ts'
import { readArticle } from './presets/article/article.ts'
import { readJobPosting } from './presets/job-posting/job-posting.ts'
import { readProduct } from './presets/product/product.ts'
import { fieldsReader, storableRecord } from './read-fields.ts'
import type { ExtractRules, FieldRecord } from './rules.ts'
import { scopesOf } from './scopes.ts'

export interface Extraction {
  records: FieldRecord[]
  warnings: PageWarning[]
}

const PRESET_READERS: Record<keyof typeof PRESETS, (page: Page, rules: ExtractRules) => FieldRecord[]> = {
  product: readProduct,
  jobPosting: (page) => [readJobPosting(page)],
  article: (page) => [readArticle(page)],
}

/** Each entry of a listing may have a warning of its own. */
const MOST_WARNINGS = 10

export function withoutOmitted(source: ExtractSource, { omit }: ExtractRules): ExtractSource {
  return source.kind === 'html' && omit
    ? { ...source, document: withoutMatches(source.document, omit) }
    : source
}

/**
 * The records of one page, for rules that `extractProblem` has passed.
 * Without `each` or `variants` there is exactly one.
 */
export function extractRecords(whole: ExtractSource, rules: ExtractRules): Extraction {
  const source = withoutOmitted(whole, rules)
  const warnings = new Map<string, PageWarning>()
  const page = openPage(source, rules.locale, (warning) => {
    if (warnings.size < MOST_WARNINGS) warnings.set(warning.message, warning)
  })
  const readPreset = rules.preset && PRESET_READERS[rules.preset]
  const readFields = fieldsReader(rules.fields ?? {}, page)
  const counted = sizeGuard(TOO_MANY_RECORDS)
  const records = scopesOf(source, rules.each).flatMap((scope) => {
    const presets = readPreset?.(rules.each === undefined ? page : entryPage(page, scope), rules) ?? [{}]
    const own = readFields(scope)
    return presets.map((preset) => storableRecord(counted(Object.assign(preset, own))))
  })
  return { records, warnings: [...warnings.values()] }
}
