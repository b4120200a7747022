import assert from 'node:assert/strict'
import { assertPolite, type Figures } from './crawls.ts'
import { withDeployment, type Layout } from './deployment.ts'
import { cpuSeconds, peakMbDuring } from './usage.ts'

const HOSTS = 300

/** One 9 MB file from each of many hosts at once. Each must be asked for once, and stored. */
export function crawlLargeBodies(layout: Exclude<Layout, 'split'>): Promise<Figures> {
  return withDeployment(layout, { hosts: HOSTS, pages: 1, delayMs: 0 }, async ({ site, client, pids }) => {
    const [startedAt, cpuBefore] = [performance.now(), cpuSeconds(pids)]
    const { id } = await client.createJob({ urls: site.origins.map((origin) => `${origin}/file/0`) })
    const ended = client.waitForJob(id)
    const peakMb = await peakMbDuring(pids, () => ended)
    assert.deepEqual([site.seen.pages, (await ended).counts.fetched], [HOSTS, HOSTS], 'files served, stored')
    assertPolite(site)
    return {
      seconds: (performance.now() - startedAt) / 1000,
      cpuSeconds: cpuSeconds(pids) - cpuBefore,
      peakMb,
    }
  })
}
