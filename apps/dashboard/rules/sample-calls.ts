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

/** Gives the snapshot's id. It is a job like any other, so that it passes the gate and shows in the request log. */
export async function fetchSample(asked: string, options: Partial<JobRequest>): Promise<string> {
  const { purpose, legalBasis, cookies, delayMs, timeoutMs, maxBodyBytes } = options
  const { url, ...shaping } = sampleRequestOf(asked, options)
  const { id } = await api().createJob({
    name: 'Sample page',
    urls: [url],
    ...shaping,
    purpose,
    legalBasis,
    cookies,
    delayMs,
    timeoutMs,
    maxBodyBytes,
    maxAttempts: 2,
    maxDurationSeconds: 90,
  })
  await api().waitForJob(id, { maxOutageMs: 10_000 })
  const [page] = (await api().call('listPages', { path: { id } })).items
  if (page?.reason) throw new Error(`The sample was not fetched. ${withoutCalls(page.reason.message)}`)
  if (!page?.snapshotId) throw new Error('The site asks that no copy be kept. Paste the page’s HTML instead.')
  return page.snapshotId
}
