import type { ReactNode } from 'react'
import { hasEnded, type Change, type ChangeKind, type Job, type Page } from '../../client/index.ts'
import { ChangesTable } from '../changes/changes-table.tsx'
import { changeCounts, changeTotal } from '../jobs/change-counts.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { SeriesExports } from '../records/series-exports.tsx'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { useChoice } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { sentenceCase } from '../words/reasons.ts'
import { DoubtNotice, NoneFound, useDoubts } from './doubts.tsx'
import { Exports } from './exports.tsx'
import { resultsKey, usePages, whileMoving } from './job-queries.ts'
import { Landing, PageLink } from './page-link.tsx'

type View = ChangeKind | 'all' | 'missing'

interface ListProps {
  job: Job
  empty: ReactNode
}

const NONE: Record<View, string> = {
  all: 'Nothing changed',
  changed: 'None changed',
  new: 'Nothing is new',
  gone: 'Nothing has gone',
  back: 'Nothing came back',
  missing: 'Nothing is missing',
}

function ChangedRecords({ job, kind, empty }: ListProps & { kind?: string }): ReactNode {
  const paged = usePaged(
    resultsKey(job, 'changes', kind),
    (slice, signal) =>
      api().call('listJobChanges', { path: { id: job.id }, query: { kind, ...slice }, signal }),
    whileMoving(job),
  )
  return (
    <PagedList paged={paged} empty={empty}>
      {(changes) => <ChangesTable series={job.series} changes={changes} />}
    </PagedList>
  )
}

function pageColumn({ id }: Job): Column<{ url: string }> {
  return { title: 'Page', kind: 'wide', cell: ({ url }) => <PageLink url={url} jobId={id} /> }
}

function PageChange({ page }: { page: Page }): ReactNode {
  const words =
    page.change === 'new'
      ? 'First seen in this run.'
      : 'Its content changed. Open the page to compare its versions.'
  return (
    <div>
      <p className="quiet">{page.reason?.message ?? words}</p>
      <Landing page={page} />
    </div>
  )
}

function ChangedPages({ job, change, empty }: ListProps & { change: Change }): ReactNode {
  const summary: Column<Page> = { title: 'Change', kind: 'wide', cell: (page) => <PageChange page={page} /> }
  return (
    <PagedList paged={usePages(job, { change })} empty={empty}>
      {(pages) => <Table<Page> label="Changes" columns={[pageColumn(job), summary]} rows={pages} />}
    </PagedList>
  )
}

function MissingPages({ job, empty }: ListProps): ReactNode {
  const paged = usePaged(resultsKey(job, 'missing'), (query, signal) =>
    api().call('listMissingPages', { path: { id: job.id }, query, signal }),
  )
  return (
    <PagedList paged={paged} empty={empty}>
      {(pages) => <Table label="Pages no longer linked" columns={[pageColumn(job)]} rows={pages} />}
    </PagedList>
  )
}

function viewsOf(job: Job): Record<View, string> {
  const counts = Object.entries(changeCounts(job)).filter(([kind, count]) => kind !== 'back' || count > 0)
  if (hasFields(job)) counts.unshift(['all', changeTotal(job)])
  // The first view is the one that opens, so it should not be empty while another has changes.
  else counts.sort(([, one], [, other]) => Math.sign(other) - Math.sign(one))
  const views = counts.map(([view, count]) => [view, `${sentenceCase(view)} (${whole(count)})`])
  return Object.fromEntries(hasEnded(job) ? [...views, ['missing', 'No longer linked']] : views)
}

function List({ job, view, empty }: ListProps & { view: View }): ReactNode {
  if (view === 'missing') return <MissingPages job={job} empty={empty} />
  if (hasFields(job))
    return <ChangedRecords job={job} kind={view === 'all' ? undefined : view} empty={empty} />
  return <ChangedPages job={job} change={view as Change} empty={empty} />
}

/** Only the series' export has the values before each change. */
function ViewExports({ job, view }: { job: Job; view: View }): ReactNode {
  if (view === 'missing' || (view === 'all' ? changeTotal(job) : changeCounts(job)[view]) === 0) return null
  if (!hasFields(job)) return (view === 'changed' || view === 'new') && <Exports job={job} change={view} />
  const kind = view === 'all' ? undefined : view
  return <SeriesExports series={job.series} query={{ view: 'changes', jobId: job.id, kind }} />
}

function noneWords(job: Job, view: View): string {
  if (view === 'missing' || changeTotal(job) > 0) return NONE[view]
  // A page may change where no field is read.
  return job.counts.changed + job.counts.new > 0 ? 'No record changed' : NONE.all
}

export function ChangesTab({ job }: { job: Job }): ReactNode {
  const views = viewsOf(job)
  const [view, setView] = useChoice('kind', views)
  const tools = (
    <>
      <Chips label="Kind of change" value={view} options={views} onChange={setView} />
      <ViewExports job={job} view={view} />
    </>
  )
  const sure = noneWords(job, view)
  return (
    <Card isFlush tools={tools}>
      <Loaded query={useDoubts(job)}>
        {({ changes, missing }) => {
          const doubts = view === 'missing' ? missing : changes
          return (
            <>
              <DoubtNotice doubts={doubts} />
              <List job={job} view={view} empty={<NoneFound job={job} doubts={doubts} sure={sure} />} />
            </>
          )
        }}
      </Loaded>
    </Card>
  )
}
