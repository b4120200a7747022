import type { JobSpec } from '../core/jobs/spec.ts'
import { canonicalJson, keyOf } from '../core/keys.ts'
import { fieldSignatures } from '../core/reading/extract/fields.ts'
import type { ReadingRules } from '../core/reading/reading.ts'
import { READING_VERSION } from '../core/reading/versions.ts'

/** How a job fetches and reads one URL. */
export interface UrlOptions {
  render: JobSpec['render']
  rules: ReadingRules
  /** Jobs with the same key get the same reading from the same body. */
  rulesKey: string
  /** Jobs with the same variant may share a stored body: they ask alike and remove the same data. */
  variant: string
  fieldKeys: Record<string, string>
}

/** A job as the pipeline sees it. */
export interface CrawlJob {
  /** Null for a preflight. */
  id: string | null
  /** The options that hold for the whole job. */
  spec: Omit<JobSpec, 'extract' | 'follow' | 'render' | 'redactSelectors'>
  /** The other options are asked for by URL, so that no caller assumes them to be the same at every site. */
  optionsFor(url: string): UrlOptions
}

function urlOptionsOf(spec: JobSpec, productToken: string): UrlOptions {
  const { follow, include, extract, redactSelectors, headers, personalData, render } = spec
  const rules = { follow, include, extract, redact: personalData === 'redact', redactSelectors, productToken }
  const variant = keyOf(canonicalJson([headers, personalData, redactSelectors, render !== false]))
  // The variant is part of a field's key, so that a diff never shows a redacting job what another kept.
  const fieldKeys = Object.entries(extract ? fieldSignatures(extract) : {}).map(([name, signature]) => [
    name,
    keyOf(signature, variant).slice(0, 8),
  ])
  const rulesKey = keyOf(JSON.stringify([READING_VERSION, rules]))
  return { render, rules, rulesKey, variant, fieldKeys: Object.fromEntries(fieldKeys) }
}

export function crawlJobOf(id: string | null, spec: JobSpec, productToken: string): CrawlJob {
  const options = urlOptionsOf(spec, productToken)
  return { id, spec, optionsFor: () => options }
}
