import { inputsOf, sourceOf, type CrawlRequest } from '../core/jobs/request.ts'
import { reachOf } from '../core/jobs/scope.ts'
import { carryRulesOf, inputNamesOf, overrideAt, withOverride } from '../core/jobs/site-options.ts'
import type { JobSpec, Override, SiteOptions } from '../core/jobs/spec.ts'
import { keyOf } from '../core/keys.ts'
import type { ExtractRules } from '../core/reading/extract/rules.ts'
import type { Paginate } from '../core/reading/navigation/navigation.ts'
import type { ReadingRules } from '../core/reading/reading.ts'
import { recordRulesOf, variantOf } from '../core/records/rules.ts'
import { headersKey } from '../core/records/record.ts'
import type { RecordRules } from '../core/records/sighting.ts'
import type { RunFacts } from '../core/store/jobs/open-work.ts'
import { readerVersion } from './reader-version.ts'

/** How a job fetches and reads one URL. */
export interface UrlOptions {
  render: JobSpec['render']
  /** Only for a start entry and its further pages. */
  paginate?: Paginate
  rules: ReadingRules
  /** The rules behind the fields that links may carry here. */
  carries: ExtractRules[]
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
  spec: Omit<JobSpec, keyof SiteOptions | 'overrides'>
  /** The other options are asked for by request, so that no caller assumes them to be the same at every site. */
  optionsFor(request: Pick<CrawlRequest, 'url' | 'state'>): UrlOptions
}

function siteOptionsOf(job: JobSpec, override: Override | undefined, productToken: string): UrlOptions {
  const spec = withOverride(job, override)
  const { follow, include, extract, redactSelectors, personalData, render } = spec
  const redact = personalData === 'redact'
  const rules = { follow, include, extract, redact, redactSelectors, productToken }
  const rulesKey = keyOf(JSON.stringify([readerVersion(), rules]))
  const recordRules = { ...recordRulesOf(spec, job), reader: readerVersion() }
  return { render, rules, carries: carryRulesOf(job), rulesKey, variant: variantOf(spec), recordRules }
}

function optionsByRequest(spec: JobSpec, productToken: string): CrawlJob['optionsFor'] {
  const bySite = new Map<Override | undefined, UrlOptions>()
  return ({ url, state }) => {
    const isOfEntry = !state.depth || state.search?.resume !== undefined
    const askedUrl = (isOfEntry && state.lineage?.start?.url) || sourceOf({ url, state })
    const override = overrideAt(spec, url, askedUrl)
    const site = bySite.get(override) ?? siteOptionsOf(spec, override, productToken)
    bySite.set(override, site)

    const paginate =
      (isOfEntry && (overrideAt(spec, askedUrl)?.paginate ?? override?.paginate ?? spec.paginate)) ||
      undefined
    const inputs = inputNamesOf(spec).size > 0 ? inputsOf(state.lineage) : undefined
    const labelsLinks = (spec.cookies && isOfEntry) || undefined
    if (!paginate && !inputs && !labelsLinks) return site
    const rulesKey = keyOf(site.rulesKey, JSON.stringify([paginate, inputs, labelsLinks]))
    return { ...site, paginate, rules: { ...site.rules, inputs, labelsLinks }, rulesKey }
  }
}

export function crawlJobOf(
  id: string | null,
  spec: JobSpec,
  productToken: string,
  facts?: RunFacts,
): CrawlJob {
  const run = facts && {
    ...facts,
    headersKey: facts.headersKey ?? headersKey(spec.headers),
    reach: reachOf(spec),
  }
  return { id, run: run ?? null, spec, optionsFor: optionsByRequest(spec, productToken) }
}
