import type { JobRequest, Sample, SampleRequest } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { withoutCalls } from '../words/reasons.ts'
import { overridesIn } from './trial.ts'

/** The options that shape what is stored of a page. */
export function sampleRequestOf(url: string, options: Partial<JobRequest>): SampleRequest {
  const { headers, personalData, redactSelectors, render } = options
  const overrides = overridesIn(options).map((one) => ({
    host: one.host,
    include: one.include,
    redactSelectors: one.redactSelectors,
    render: one.render,
  }))
  return { url, headers, personalData, redactSelectors, render, overrides }
}

export function findSample(body: SampleRequest, signal?: AbortSignal): Promise<Sample> {
  return api().call('findSample', { body, signal })
}

/** Gives the snapshot's id. A scrape passes the gate and is logged like any job, but makes no watch. */
export async function fetchSample(url: string, options: Partial<JobRequest>): Promise<string> {
  const { purpose, legalBasis, cookies, delayMs, timeoutMs, maxBodyBytes } = options
  const page = await api().scrape({
    ...sampleRequestOf(url, options),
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
  return page.snapshotId
}
