import type { ReactNode } from 'react'
import type { Host, Job } from '../../client/index.ts'
import { isDueSoon } from '../hosts/host-pace.ts'
import { api } from '../service/client.ts'
import { CALM_MS, useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import { Notice } from '../ui/notice.tsx'
import { Time } from '../ui/time.tsx'
import { withoutCalls } from '../words/reasons.ts'
import { resultsKey } from './job-queries.ts'

const MOST_HOSTS = 3

async function lastHosts(id: string, signal: AbortSignal): Promise<Host[]> {
  const { items } = await api().call('listJobHosts', { path: { id }, signal })
  const unfinished = items.filter(({ counts }) => counts.pending > 0)
  if (unfinished.length > MOST_HOSTS) return []
  return Promise.all(unfinished.map(({ host }) => api().call('getHost', { path: { host }, signal })))
}

/** A job that waits on its last few hosts looks stuck, so this says what it waits for. */
export function LongWaits({ job }: { job: Job }): ReactNode {
  const { data = [] } = useLoad(resultsKey(job, 'waits'), (signal) => lastHosts(job.id, signal), {
    poll: () => CALM_MS / 2,
  })
  return data.map((host) => {
    if (!host.reason || !host.nextRequestAt || isDueSoon(host)) return null
    const action = (
      <a className="button" href={linkTo(['hosts', host.host])}>
        See the host
      </a>
    )
    return (
      <Notice key={host.host} tone="info" title={`Waiting for ${host.host}`} action={action}>
        {withoutCalls(host.reason.message)} The next request is due <Time at={host.nextRequestAt} />.
      </Notice>
    )
  })
}
