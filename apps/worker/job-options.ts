import { reachOf } from '../core/jobs/scope.ts'
import type { JobSpec } from '../core/jobs/spec.ts'
import { keyOf } from '../core/keys.ts'
import type { ReadingRules } from '../core/reading/reading.ts'
import { recordRulesOf, variantOf } from '../core/records/rules.ts'
import { headersKey } from '../core/records/record.ts'
import type { RecordRules } from '../core/records/sighting.ts'
import type { RunFacts } from '../core/store/jobs/open-work.ts'
import { readerVersion } from './reader-version.ts'

/** How a job fetches and reads one URL. */
export interface UrlOptions {
  render: JobSpec['render']
  rules: ReadingRules
  /** Jobs with the same key get the same reading from the same body. */
  rulesKey: string
  /** Jobs with the same variant may share a stored body: they ask alike and remove the same data. */
  variant: string
  recordRules: RecordRules
}

/** A job as one run of its series. */
export interface Run extends RunFacts {
  headersKey: string
  reach: string
}

/** A job as the pipeline sees it. */
export interface CrawlJob {
  /** Null for a preflight. */
  id: string | null
  run: Run | null
  /** The options that hold for the whole job. */
  spec: Omit<JobSpec, 'extract' | 'follow' | 'render' | 'redactSelectors'>
  /** The other options are asked for by URL, so that no caller assumes them to be the same at every site. */
  optionsFor(url: string): UrlOptions
}

function urlOptionsOf(spec: JobSpec, productToken: string): UrlOptions {
  const { follow, include, extract, redactSelectors, personalData, render } = spec
  const rules = { follow, include, extract, redact: personalData === 'redact', redactSelectors, productToken }
  const rulesKey = keyOf(JSON.stringify([readerVersion(), rules]))
  const recordRules = { ...recordRulesOf(spec), reader: readerVersion() }
  return { render, rules, rulesKey, variant: variantOf(spec), recordRules }
}

export function crawlJobOf(
  id: string | null,
  spec: JobSpec,
  productToken: string,
  facts?: RunFacts,
): CrawlJob {
  const options = urlOptionsOf(spec, productToken)
  const run = facts && {
    ...facts,
    headersKey: facts.headersKey ?? headersKey(spec.headers),
    reach: reachOf(spec),
  }
  return { id, run: run ?? null, spec, optionsFor: () => options }
}
