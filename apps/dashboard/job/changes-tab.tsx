import { useState, type ReactNode } from 'react'
import { hasEnded, type Job, type Page } from '../../client/index.ts'
import { keyFieldOf } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { Exports } from './exports.tsx'
import { resultsKey, usePages } from './job-queries.ts'
import { PageDiff } from './page-diff.tsx'
import { PageLink } from './page-link.tsx'

type Listed = 'changed' | 'new' | 'gone'

const NONE: Record<Listed, string> = {
  changed: 'Nothing changed',
  new: 'No new pages',
  gone: 'No page has gone',
}

function pageColumn({ id }: Job): Column<{ url: string }> {
  return { title: 'Page', kind: 'wide', cell: ({ url }) => <PageLink url={url} jobId={id} /> }
}

function ChangedPages({ job, change }: { job: Job; change: Listed }): ReactNode {
  const paged = usePages(job, { change })
  const isFirstRun = job.counts.new > 0 && job.counts.new === job.counts.fetched
  const empty = (
    <Empty icon="check" title={NONE[change]}>
      {isFirstRun
        ? 'Every page is new to this series. The next run is compared with this one.'
        : 'Each page is compared with the last time that its series fetched it.'}
    </Empty>
  )
  const diff: Column<Page> = {
    title: 'Change',
    kind: 'wide',
    cell: (page) => <PageDiff page={page} hasKey={Boolean(keyFieldOf(job))} />,
  }
  return (
    <PagedList paged={paged} empty={empty}>
      {(pages) => <Table<Page> label="Changes" columns={[pageColumn(job), diff]} rows={pages} />}
    </PagedList>
  )
}

function MissingPages({ job }: { job: Job }): ReactNode {
  const paged = usePaged(resultsKey(job, 'missing'), (query, signal) =>
    api().call('listMissingPages', { path: { id: job.id }, query, signal }),
  )
  const empty = (
    <Empty icon="check" title="Nothing is missing">
      Pages that the last run fetched and this one did not find would be listed here.
    </Empty>
  )
  return (
    <PagedList paged={paged} empty={empty}>
      {(pages) => <Table label="Pages no longer linked" columns={[pageColumn(job)]} rows={pages} />}
    </PagedList>
  )
}

export function ChangesTab({ job }: { job: Job }): ReactNode {
  const { counts } = job
  const [view, setView] = useState<string>(counts.changed === 0 && counts.gone > 0 ? 'gone' : 'changed')
  const options: Record<string, string> = {
    changed: `Changed (${whole(counts.changed)})`,
    new: `New (${whole(counts.new)})`,
    gone: `Gone (${whole(counts.gone)})`,
    ...(hasEnded(job) && { missing: 'No longer linked' }),
  }
  const tools = (
    <>
      <Chips label="Kind of change" value={view} options={options} onChange={setView} />
      {(view === 'changed' || view === 'new') && counts[view] > 0 && <Exports job={job} change={view} />}
    </>
  )
  return (
    <Card isFlush tools={tools}>
      {view === 'missing' ? <MissingPages job={job} /> : <ChangedPages job={job} change={view as Listed} />}
    </Card>
  )
}
