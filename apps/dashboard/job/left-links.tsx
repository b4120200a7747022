import type { ReactNode } from 'react'
import type { Job, LeftLink } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { resultsKey, whileMoving } from './job-queries.ts'
import { PageLink } from './page-link.tsx'

const REASONS: Record<LeftLink['reason'], string> = {
  action: 'Would change something',
  form: 'A form to sign in, edit or reply',
  view: 'Another order, layout or version',
  nofollow: 'Marked nofollow',
  next_page: 'A further page, marked nofollow',
  trap: 'Would grow for ever',
  file: 'A file',
}

/** The URLs are text and no links, since a click on one might act. */
export function LeftLinks({ job }: { job: Job }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'left-links'),
    (query, signal) => api().call('listLeftLinks', { path: { id: job.id }, query, signal }),
    whileMoving(job),
  )
  const columns: Column<LeftLink>[] = [
    { title: 'Link', kind: 'wide', cell: ({ url }) => url },
    { title: 'Why', cell: ({ reason }) => REASONS[reason] },
    {
      title: 'Found on',
      kind: 'wide',
      cell: ({ foundOn }) => foundOn && <PageLink url={foundOn} jobId={job.id} />,
    },
  ]
  const { total, isLowerBound } = job.linksLeft
  const note = `${isLowerBound ? 'At least ' : ''}${whole(total)} found, and not requested.`
  return (
    <Card isFlush title="Links left" note={note}>
      <PagedList paged={paged} empty={null}>
        {(links) => <Table label="Links left" columns={columns} rows={links} />}
      </PagedList>
    </Card>
  )
}
