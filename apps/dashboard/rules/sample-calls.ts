import type { JobRequest, Sample, SampleRequest, StartUrl } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { withoutCalls } from '../words/reasons.ts'
import { overridesIn } from './trial.ts'

export interface SampleOptions extends Partial<JobRequest> {
  /** By its address, the first search that each form would be sent. */
  searches?: Map<string, StartUrl>
  /** The rules are for the site as it is now, and not for stored pages. */
  isLive?: boolean
}

/** The service finds snapshots by their URL, which does not tell one search from another. */
const searchResults = new Map<string, Sample['snapshot']>()

/** The options that shape what is stored of a page. */
function sampleRequestOf(url: string, options: Partial<JobRequest>): SampleRequest {
  const { headers, personalData, redactSelectors, render } = options
  const overrides = overridesIn(options).map((one) => ({
    host: one.host,
    include: one.include,
    redactSelectors: one.redactSelectors,
    render: one.render,
  }))
  return { url, headers, personalData, redactSelectors, render, overrides }
}

export function sampleKeyOf(url: string, options: SampleOptions): string {
  return JSON.stringify([sampleRequestOf(url, options), options.searches?.get(url)])
}

export async function findSample(key: string, signal?: AbortSignal): Promise<Sample> {
  const [body, search] = JSON.parse(key) as [SampleRequest, StartUrl | null]
  const found = await api().call('findSample', { body, signal })
  return search ? { ...found, snapshot: searchResults.get(key) ?? null } : found
}

/** Gives the snapshot's id. A scrape passes the gate and is logged like any job, but makes no watch. */
export async function fetchSample(url: string, options: SampleOptions): Promise<string> {
  const { purpose, legalBasis, cookies, delayMs, timeoutMs, maxBodyBytes } = options
  const search = options.searches?.get(url)
  const page = await api().scrape({
    ...sampleRequestOf(url, options),
    ...search,
    // Without rules, a scrape would store the whole text as a record.
    extract: { fields: { title: 'title' } },
    purpose,
    legalBasis,
    cookies,
    delayMs,
    timeoutMs,
    maxBodyBytes,
    maxAttempts: 2,
    maxDurationSeconds: 90,
  })
  if (page.reason) throw new Error(`The sample was not fetched. ${withoutCalls(page.reason.message)}`)
  if (!page.snapshotId) throw new Error('The site asks that no copy be kept. Paste the page’s HTML instead.')
  const snapshot = {
    id: page.snapshotId,
    url: page.finalUrl ?? page.url,
    lastSeenAt: new Date().toISOString(),
  }
  if (search) searchResults.set(sampleKeyOf(url, options), snapshot)
  return snapshot.id
}
