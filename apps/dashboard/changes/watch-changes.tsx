import { useId, type ReactNode } from 'react'
import { hasEnded, type Series } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { SeriesExports } from '../records/series-exports.tsx'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS, useLoad } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { setParams, useChoice, useParam } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { TextInput } from '../ui/fields.tsx'
import { Notice } from '../ui/notice.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { ChangesTable } from './changes-table.tsx'
import { feedFilter, type FeedFilter } from './feed-filter.ts'

const KINDS = { '': 'All', changed: 'Changed', new: 'New', gone: 'Gone', back: 'Back' }
const HOSTS_OFFERED = 200

function HostInput({ series: { lastRun } }: { series: Series }): ReactNode {
  const [host, setHost] = useParam('host')
  const list = useId()
  const id = lastRun?.id ?? ''
  const offered = useLoad(
    ['hosts offered', id],
    (signal) => api().call('listJobHosts', { path: { id }, query: { limit: HOSTS_OFFERED }, signal }),
    { enabled: id !== '' },
  )
  return (
    <div>
      <TextInput
        label="Host"
        placeholder="Any"
        list={list}
        spellCheck={false}
        value={host}
        onChange={setHost}
      />
      <datalist id={list}>
        {offered.data?.items.map((item) => (
          <option key={item.host} value={item.host} />
        ))}
      </datalist>
    </div>
  )
}

function NoChanges({ series, isFiltered }: { series: Series; isFiltered: boolean }): ReactNode {
  const clear = (): void => setParams({ kind: '', host: '', from: '', to: '' })
  const actions = (
    <>
      {isFiltered && (
        <button type="button" className="button" onClick={clear}>
          Show all changes
        </button>
      )}
      {series.lastRun && (
        <a className="button" href={jobLink(series.lastRun, 'changes')}>
          See the last run
        </a>
      )}
    </>
  )
  return (
    <Empty title={isFiltered ? 'No recorded change matches' : 'No change is recorded'} actions={actions}>
      {series.fields.length === 0
        ? 'This watch reads no fields. Each run lists the pages that changed.'
        : 'Only what a run could read is compared. Each run says what it could not.'}
    </Empty>
  )
}

function Feed({ series, filter }: { series: Series; filter: FeedFilter }): ReactNode {
  const { series: name, lastRun } = series
  const paged = usePaged(
    ['changes', name, filter],
    (slice, signal) =>
      api().call('listChanges', { path: { series: name }, query: { ...filter, ...slice }, signal }),
    { poll: () => (lastRun && !hasEnded(lastRun) ? BUSY_MS * 2 : CALM_MS) },
  )
  const empty = <NoChanges series={series} isFiltered={Object.values(filter).some(Boolean)} />
  return (
    <PagedList paged={paged} empty={empty}>
      {(changes) => <ChangesTable series={name} changes={changes} />}
    </PagedList>
  )
}

export function WatchChanges({ series }: { series: Series }): ReactNode {
  const [kind, setKind] = useChoice('kind', KINDS)
  const [from, setFrom] = useParam('from')
  const [to, setTo] = useParam('to')
  const host = useSettled(useParam('host')[0])
  const wanted = feedFilter({ kind, host, from, to })
  const tools = (
    <>
      <Chips label="Kind of change" value={kind} options={KINDS} onChange={setKind} />
      {'filter' in wanted && (
        <SeriesExports series={series.series} query={{ view: 'changes', ...wanted.filter }} />
      )}
      <div className="inputs feed-filters">
        <HostInput series={series} />
        <TextInput label="From" type="date" max="9999-12-31" value={from} onChange={setFrom} />
        <TextInput label="To" type="date" max="9999-12-31" value={to} onChange={setTo} />
      </div>
    </>
  )
  return (
    <Card isFlush tools={tools}>
      {'filter' in wanted ? (
        <Feed series={series} filter={wanted.filter} />
      ) : (
        <Notice tone="bad" isAlert>
          {wanted.problem}
        </Notice>
      )}
    </Card>
  )
}
