import type { ReactNode } from 'react'
import type { HostInPeriod } from '../../client/index.ts'
import { Badge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { pauseWords } from './host-card.tsx'
import { useShown } from './use-shown.tsx'

function Flagged({ count, tone }: { count: number; tone: 'bad' | 'warn' }): ReactNode {
  return <span>{count > 0 ? <Badge tone={tone}>{whole(count)}</Badge> : 0}</span>
}

const FIGURES: Column<HostInPeriod>[] = [
  { title: 'Requests', kind: 'end', cell: ({ requests }) => whole(requests) },
  { title: 'Breaches', kind: 'end', cell: (host) => <Flagged tone="bad" count={host.breachCount} /> },
  {
    title: 'Not checked',
    kind: 'end',
    cell: (host) => <Flagged tone="warn" count={host.uncheckedRequests + host.possiblySentCount} />,
  },
  { title: 'Refusals', kind: 'end', cell: ({ refusalCount }) => whole(refusalCount) },
  { title: 'Shortest pause', kind: 'end', cell: ({ shortestPauseMs }) => pauseWords(shortestPauseMs) },
]

function worstFirst(one: HostInPeriod, other: HostInPeriod): number {
  return other.breachCount - one.breachCount || other.uncheckedRequests - one.uncheckedRequests
}

interface Props {
  hosts: HostInPeriod[]
  linkOf: (host: string) => string
}

export function HostsTable({ hosts, linkOf }: Props): ReactNode {
  const [rows, more] = useShown('hosts', hosts.toSorted(worstFirst), 50)
  if (hosts.length === 0) return null
  const name: Column<HostInPeriod> = {
    title: 'Host',
    kind: 'wide',
    cell: ({ host }) => (
      <a className="name" href={linkOf(host)}>
        {host}
      </a>
    ),
  }
  return (
    <Card title="Hosts" note="Those with breaches come first. Choose one for its details." isFlush>
      <Table label="Hosts" columns={[name, ...FIGURES]} rows={rows} />
      {more && <div className="pager">{more}</div>}
    </Card>
  )
}
