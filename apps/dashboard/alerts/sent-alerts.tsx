import type { ReactNode } from 'react'
import type { SentAlert } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { linkTo } from '../shell/route.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'

const MESSAGES_AT_A_TIME = 20

function About({ sent: { jobId, count, trouble } }: { sent: SentAlert }): ReactNode {
  const what = count > 0 ? counted(count, 'change') : counted(trouble.length, 'problem')
  return (
    <>
      {jobId ? <a href={linkTo(count > 0 ? ['jobs', jobId, 'changes'] : ['jobs', jobId])}>{what}</a> : what}
      {trouble[0] && <p className="quiet small">{clipped(trouble[0].message, 200)}</p>}
    </>
  )
}

function Delivery({ sent: { status, attempts, nextAttemptAt } }: { sent: SentAlert }): ReactNode {
  const error = attempts.at(-1)?.error
  return (
    <>
      <div>
        {status === 'pending' && error ? (
          <Badge tone="warn">Not delivered yet</Badge>
        ) : (
          <StateBadge state={status} />
        )}
      </div>
      {error && (
        <p className="quiet small">
          {error} {attempts.length > 1 && `Tried ${attempts.length} times.`}
          {nextAttemptAt && (
            <>
              {' '}
              Next attempt: <Time at={nextAttemptAt} />.
            </>
          )}
        </p>
      )}
    </>
  )
}

const COLUMNS: Column<SentAlert>[] = [
  { title: 'Alert', kind: 'wide', cell: ({ alert }) => <strong>{alert}</strong> },
  { title: 'About', kind: 'wide', cell: (sent) => <About sent={sent} /> },
  { title: 'Channel', kind: 'wide', cell: ({ channel }) => channel },
  { title: 'Delivery', kind: 'wide', cell: (sent) => <Delivery sent={sent} /> },
  { title: 'Fired', kind: 'end', cell: ({ createdAt }) => <Time at={createdAt} /> },
]

export function SentAlerts({ series }: { series: string }): ReactNode {
  const paged = usePaged(
    ['sent alerts', series],
    ({ cursor }, signal) =>
      api().call('listSentAlerts', {
        path: { series },
        query: { cursor, limit: MESSAGES_AT_A_TIME },
        signal,
      }),
    { poll: ({ items }) => (items.some(({ attempts }) => attempts.length === 0) ? BUSY_MS : CALM_MS) },
  )
  const empty = (
    <Empty icon="clock" title="No messages">
      Each message that an alert sends is listed here, for as long as its run is kept.
    </Empty>
  )
  return (
    <Card title="Sent lately" isFlush>
      <PagedList paged={paged} empty={empty}>
        {(items) => <Table label="Sent lately" columns={COLUMNS} rows={items} keyOf={({ id }) => id} />}
      </PagedList>
    </Card>
  )
}
