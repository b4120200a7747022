import assert from 'node:assert/strict'
import { setTimeout as wait } from 'node:timers/promises'
import { assertPolite, EXTRACT, type Figures } from './crawls.ts'
import { withDeployment, type Deployment } from './deployment.ts'
import { ROWS_PER_LISTING } from './shop-pages.ts'
import { cpuSeconds, peakMbDuring, percentile, residentMb } from './usage.ts'

const URLS_PER_JOB = 100_000
const PAGES_PER_HOST = 100
const WARM_UP_MS = 20_000
const WINDOW_MS = 45_000
const POLLERS = 50
const POLL_EVERY_MS = 250

function urlsOf(origins: string[], kind: string, perHost: number): string[] {
  return origins.flatMap((origin) => Array.from({ length: perHost }, (_, id) => `${origin}/${kind}/${id}`))
}

/** Posts every page of the site, in jobs of the largest size, and gives their ids and the slowest answer. */
async function postBacklog({ site, client }: Deployment): Promise<{ ids: string[]; postSeconds: number }> {
  const urls = urlsOf(site.origins, 'product', PAGES_PER_HOST)
  const ids: string[] = []
  let postSeconds = 0
  for (let from = 0; from < urls.length; from += URLS_PER_JOB) {
    const sent = performance.now()
    ids.push((await client.createJob({ urls: urls.slice(from, from + URLS_PER_JOB), extract: EXTRACT })).id)
    postSeconds = Math.max(postSeconds, (performance.now() - sent) / 1000)
  }
  return { ids, postSeconds }
}

/** The rate over two windows, once the whole backlog is posted: a million pages would take half an hour. */
export function crawlBacklog(hosts: number): Promise<Figures> {
  return withDeployment('split', { hosts, pages: PAGES_PER_HOST, delayMs: 0 }, async (deployment) => {
    const { site, pids } = deployment
    const { postSeconds } = await postBacklog(deployment)
    await wait(WARM_UP_MS)
    site.reset()
    const started = performance.now()
    const workerMbFirstHalf = await peakMbDuring(pids.slice(1), () => wait(WINDOW_MS))
    const workerMbSecondHalf = await peakMbDuring(pids.slice(1), () => wait(WINDOW_MS))
    assertPolite(site)
    const pagesPerSecond = (site.seen.pages * 1000) / (performance.now() - started)
    return { pagesPerSecond, workerMbFirstHalf, workerMbSecondHalf, slowestPostSeconds: postSeconds }
  })
}

async function pollP99({ client }: Deployment, id: string): Promise<number> {
  const times: number[] = []
  const until = performance.now() + 15_000
  const pollers = Array.from({ length: POLLERS }, async (_, poller) => {
    await wait((poller * POLL_EVERY_MS) / POLLERS)
    while (performance.now() < until) {
      const sent = performance.now()
      await client.call('getJob', { path: { id } })
      times.push(performance.now() - sent)
      await wait(POLL_EVERY_MS)
    }
  })
  await Promise.all(pollers)
  return percentile(times, 0.99)
}

export function answerDuringCrawl(): Promise<Figures> {
  return withDeployment('split', { hosts: 1000, pages: PAGES_PER_HOST, delayMs: 0 }, async (deployment) => {
    const { client, site } = deployment
    const small = await client.createJob({ urls: [`${site.origins[0]}/product/0`] })
    await client.waitForJob(small.id)
    const { ids, postSeconds } = await postBacklog(deployment)
    // Once unmeasured, so that neither job's figure includes the API's warming up.
    await pollP99(deployment, small.id)
    const p99MsLargeJob = await pollP99(deployment, ids[0] ?? '')
    return { postSeconds, p99MsLargeJob, p99MsSmallJob: await pollP99(deployment, small.id) }
  })
}

/** Ten million combinations over 100 hosts. The first job warms the API up. */
export function crawlInputs(): Promise<Figures> {
  return withDeployment(
    'split',
    { hosts: 100, pages: 100_000, delayMs: 0 },
    async ({ client, site, pids }) => {
      await client.waitForJob((await client.createJob({ urls: [`${site.origins[0]}/product/0`] })).id)
      const urls = site.origins.map((origin) => ({
        url: `${origin}/product/{id}`,
        inputs: { id: { from: 0, to: 99_999 } },
      }))
      const sent = performance.now()
      const { id } = await client.createJob({ urls, extract: EXTRACT })
      const postSeconds = (performance.now() - sent) / 1000
      const workerMbFirstHalf = await peakMbDuring(pids.slice(1), () => wait(WINDOW_MS))
      const workerMbSecondHalf = await peakMbDuring(pids.slice(1), () => wait(WINDOW_MS))
      const { counts } = await client.call('getJob', { path: { id } })
      assertPolite(site)
      return {
        postSeconds,
        workerMbFirstHalf,
        workerMbSecondHalf,
        fetched: counts.fetched,
        rowsAhead: counts.pending,
      }
    },
  )
}

export function idle(layout: 'embedded' | 'serve'): Promise<Figures> {
  return withDeployment(layout, { hosts: 1, pages: 1, delayMs: 0 }, async ({ client, site, pids }) => {
    await client.waitForJob((await client.createJob({ urls: [`${site.origins[0]}/product/0`] })).id)
    // In the first minute V8 shrinks its heaps, once, which costs as much as half a minute of idling.
    await wait(60_000)
    const before = cpuSeconds(pids)
    await wait(60_000)
    return { percentOfCore: ((cpuSeconds(pids) - before) / 60) * 100, residentMb: residentMb(pids) }
  })
}

export function exportRecords(): Promise<Figures> {
  return withDeployment('split', { hosts: 200, pages: 0, delayMs: 0 }, async ({ client, site, pids }) => {
    const urls = urlsOf(site.origins, 'listing', 25)
    const fields = {
      name: 'a',
      link: { css: 'a', attr: 'href', type: 'url' as const },
      price: { css: 'b', type: 'number' as const },
    }
    const { id } = await client.createJob({ urls, extract: { each: 'li', key: 'name', fields } })
    await client.waitForJob(id)
    const api = pids.slice(0, 1)
    const before = residentMb(api)
    const figures: Figures = { records: urls.length * ROWS_PER_LISTING }
    for (const format of ['jsonl', 'csv'] as const) {
      let lines = format === 'csv' ? -1 : 0
      const started = performance.now()
      const peak = await peakMbDuring(api, async () => {
        const { body } = await client.raw('exportJob', { path: { id }, query: { format } })
        for await (const chunk of body ?? [])
          lines += Buffer.from(chunk).toString('latin1').split('\n').length - 1
      })
      assert.equal(lines, figures.records)
      figures[`${format}Seconds`] = (performance.now() - started) / 1000
      figures[`${format}RiseMb`] = peak - before
    }
    return figures
  })
}
