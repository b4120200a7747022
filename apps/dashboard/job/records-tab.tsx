import type { ReactNode } from 'react'
import type { FieldRecord, Job } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { usePaged, type Listing, type Slice } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { recordColumns } from '../ui/record-columns.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Exports } from './exports.tsx'
import { resultsKey, whileMoving } from './job-queries.ts'
import { PageLink } from './page-link.tsx'

interface Row {
  url: string
  record: FieldRecord
}

const MOST_ROWS = 100
const MOST_CALLS = 10

/**
 * A page may hold no record or thousands, while the API slices by pages.
 * So this cursor is the API's own, plus the number of that slice's records already shown.
 */
async function loadRows(id: string, slice: Slice, signal: AbortSignal): Promise<Listing<Row>> {
  let { cursor, shown }: { cursor?: string; shown: number } = JSON.parse(slice.cursor ?? '{"shown":0}')
  for (let calls = 1; ; calls++) {
    const query = { outcome: 'fetched', limit: slice.limit, cursor } as const
    const { items, nextCursor } = await api().call('listPages', { path: { id }, query, signal })
    const rows = items.flatMap(({ url, records }) => records.map((record) => ({ url, record }))).slice(shown)
    if (rows.length > MOST_ROWS) {
      return {
        items: rows.slice(0, MOST_ROWS),
        nextCursor: JSON.stringify({ cursor, shown: shown + MOST_ROWS }),
      }
    }
    if (rows.length > 0 || nextCursor === null || calls === MOST_CALLS) {
      return { items: rows, nextCursor: nextCursor && JSON.stringify({ cursor: nextCursor, shown: 0 }) }
    }
    cursor = nextCursor
    shown = 0
  }
}

export function RecordsTab({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'records'),
    (slice, signal) => loadRows(job.id, slice, signal),
    whileMoving(job),
  )
  const page: Column<Row> = {
    title: 'Page',
    kind: 'wide',
    cell: ({ url }) => <PageLink url={url} jobId={job.id} />,
  }
  const empty = isMoving(job) ? (
    <Empty icon="clock" title="No records yet">
      They appear here as pages are fetched.
    </Empty>
  ) : (
    <Empty title="No records">No page was fetched that the job’s fields apply to.</Empty>
  )
  return (
    <Card isFlush title="Records" tools={<Exports job={job} />}>
      <PagedList paged={paged} empty={empty}>
        {(rows) => <Table label="Records" columns={[page, ...recordColumns(rows)]} rows={rows} />}
      </PagedList>
    </Card>
  )
}
