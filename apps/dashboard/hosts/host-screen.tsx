import type { ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { EraseLink } from '../erasure/erase-link.tsx'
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
import { counted } from '../words/numbers.ts'
import { withoutCalls } from '../words/reasons.ts'
import { moment } from '../words/times.ts'
import { isDueSoon } from './host-pace.ts'
import { HostRequests } from './host-requests.tsx'
import { Pause } from './pause.tsx'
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
  if (!host.reason) return host.state === 'idle' ? 'No running job needs it now.' : 'It is being crawled.'
  const until = host.reason.code !== 'queued' && host.nextRequestAt
  return withoutCalls(host.reason.message) + (until ? ` No request is due before ${moment(until)}.` : '')
}

function Lane({ host: { lane, laneSize } }: { host: Host }): ReactNode {
  if (laneSize === 1) return 'Not shared'
  return (
    <>
      {counted(laneSize, 'host')} <span className="beneath quiet small">take turns in “{lane}”</span>
    </>
  )
}

function Activity({ host }: { host: Host }): ReactNode {
  const poll = (): number => (isDueSoon(host) ? BUSY_MS * 2 : CALM_MS)
  const { nextRequestAt, lastResponseAt } = host
  return (
    <>
      {host.state === 'blocked' && <WallNotice host={host} />}
      <Card>
        <div className="host-figures">
          <Figures
            figures={[
              ['Pause between requests', <Pause key="pause" of={host} />],
              ['Earliest next request', nextRequestAt ? <Time key="next" at={nextRequestAt} /> : 'None due'],
              ['Last answer', lastResponseAt ? <Time key="last" at={lastResponseAt} /> : 'None yet'],
              ['Lane', <Lane key="lane" host={host} />],
            ]}
          />
        </div>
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
            actions={host && <EraseLink host={host.host} />}
          >
            {summaryOf(host)}
          </Heading>
          {host && <Activity host={host} />}
          <PolicyForm host={name} current={{ policy: host?.policy ?? {}, etag: host?.etag }} />
        </>
      )}
    </Loaded>
  )
}
