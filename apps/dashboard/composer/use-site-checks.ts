import { useState } from 'react'
import type { Preflight, Purpose } from '../../client/index.ts'
import { api } from '../service/client.ts'

/** A check may wait long for its host, and a browser has only six connections to the service. */
const AT_ONCE = 3

export type Check =
  { state: 'waiting' } | { state: 'done'; preflight: Preflight } | { state: 'failed'; error: Error }

interface SiteChecks {
  /** By URL. */
  checks: Map<string, Check>
  isBusy: boolean
  run: (urls: string[]) => void
}

export function useSiteChecks(purpose: Purpose): SiteChecks {
  const [checks, setChecks] = useState(new Map<string, Check>())
  const note = (url: string, check: Check): void => setChecks((old) => new Map(old).set(url, check))
  const isBusy = [...checks.values()].some(({ state }) => state === 'waiting')

  async function work(queue: string[]): Promise<void> {
    for (let url = queue.shift(); url; url = queue.shift()) {
      try {
        note(url, { state: 'done', preflight: await api().call('preflight', { body: { url, purpose } }) })
      } catch (error) {
        note(url, { state: 'failed', error: error as Error })
      }
    }
  }

  function run(urls: string[]): void {
    if (isBusy) return
    const queue = [...urls]
    for (const url of urls) note(url, { state: 'waiting' })
    for (let worker = 0; worker < AT_ONCE; worker++) void work(queue)
  }

  return { checks, isBusy, run }
}
