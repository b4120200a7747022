import type { ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { api, statusOf } from '../service/client.ts'
import { BUSY_MS, CALM_MS, useLoad } from '../service/queries.ts'
import { tagged, type Tagged } from '../service/tagged.ts'
import { linkTo } from '../shell/route.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Figures } from '../ui/facts.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Time } from '../ui/time.tsx'
import { duration } from '../words/numbers.ts'
import { withoutCalls } from '../words/reasons.ts'
import { moment } from '../words/times.ts'
import { isDueSoon } from './host-pace.ts'
import { HostRequests } from './host-requests.tsx'
import { PolicyForm } from './policy-form.tsx'
import { ResponseTimes } from './response-times.tsx'
import { WallNotice } from './wall-notice.tsx'

/** Null for a host that no job has crawled. It can still be given a policy. */
async function loadHost(host: string, signal: AbortSignal): Promise<Tagged<Host> | null> {
  try {
    return await tagged<Host>(api().raw('getHost', { path: { host }, signal }))
  } catch (error) {
    if (statusOf(error) === 404) return null
    throw error
  }
}

function summaryOf(host: Host | null): string {
  if (!host) return 'No job has crawled this host yet. A policy saved now applies from the first request.'
  if (host.state === 'blocked') return 'Nothing is sent until a person lifts the block.'
  if (!host.reason) return host.state === 'idle' ? 'No job is waiting for it.' : 'It is being crawled.'
  return (
    withoutCalls(host.reason.message) +
    (host.nextRequestAt ? ` The next request is due at ${moment(host.nextRequestAt)}.` : '')
  )
}

function Activity({ host }: { host: Host }): ReactNode {
  const poll = (): number => (isDueSoon(host) ? BUSY_MS * 2 : CALM_MS)
  const { delayMs, nextRequestAt, lastResponseAt, lane } = host
  return (
    <>
      {host.state === 'blocked' && <WallNotice host={host} />}
      <Card>
        <Figures
          figures={[
            ['Pause between requests', duration(delayMs)],
            ['Next request', nextRequestAt ? <Time key="next" at={nextRequestAt} /> : 'None due'],
            ['Last answer', lastResponseAt ? <Time key="last" at={lastResponseAt} /> : 'None yet'],
            ['Lane', lane === host.host ? 'Its own' : lane],
          ]}
        />
      </Card>
      <ResponseTimes host={host.host} poll={poll} />
      <HostRequests host={host.host} poll={poll} />
    </>
  )
}

export function HostScreen({ name }: { name: string }): ReactNode {
  const query = useLoad(['host', name], (signal) => loadHost(name, signal), {
    poll: (host) => (host && isDueSoon(host) ? BUSY_MS : CALM_MS),
  })
  return (
    <Loaded query={query}>
      {(host) => (
        <>
          <Heading
            title={host?.host ?? name}
            back={{ label: 'Hosts', link: linkTo(['hosts']) }}
            badge={host && <StateBadge state={host.state} />}
          >
            {summaryOf(host)}
          </Heading>
          {host && <Activity host={host} />}
          <PolicyForm host={name} policy={host?.policy ?? {}} etag={host?.etag} />
        </>
      )}
    </Loaded>
  )
}
