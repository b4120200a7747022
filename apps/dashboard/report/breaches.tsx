import type { ReactNode } from 'react'
import type { Breach } from '../../client/index.ts'
import { Card } from '../ui/card.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { moment } from '../words/times.ts'
import { clipped, withoutScheme } from '../words/urls.ts'
import type { HostReport } from './host-card.tsx'
import { useShown } from './use-shown.tsx'

const KINDS: Record<Breach['kind'], string> = {
  overlap: 'Two requests at once',
  pause: 'Pause too short',
  hold: 'Sent during a hold',
  spacing: 'Pages too close together',
  robots: 'Closed by robots.txt',
}

const COLUMNS: Column<Breach>[] = [
  {
    title: 'Breach',
    kind: 'wide',
    cell: ({ kind, message }) => (
      <>
        <strong>{KINDS[kind]}</strong>
        <span className="quiet small">{message}</span>
      </>
    ),
  },
  { title: 'Request', kind: 'wide', cell: ({ url }) => clipped(withoutScheme(url), 300) },
  { title: 'Sent', cell: ({ at }) => <span className="nowrap">{moment(at)}</span> },
]

export function Breaches({ report }: { report: { breachCount: number; hosts: HostReport[] } }): ReactNode {
  const listed = report.hosts.flatMap(({ breaches }) => breaches).sort((a, b) => a.at.localeCompare(b.at))
  const [rows, more] = useShown('breaches', listed, 20)
  if (listed.length === 0) return null
  const note =
    listed.length < report.breachCount &&
    `The report lists only the first at each host: ${whole(listed.length)} of ${whole(report.breachCount)}.`
  return (
    <Card title="Breaches" note={note} isFlush>
      <Table label="Breaches" columns={COLUMNS} rows={rows} />
      {more && <div className="pager">{more}</div>}
    </Card>
  )
}
