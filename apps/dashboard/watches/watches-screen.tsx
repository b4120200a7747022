import type { ReactNode } from 'react'
import { searched } from '../records/filters.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { useChoice, useParam } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { Heading } from '../ui/heading.tsx'
import { NewLink } from '../ui/new-link.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { Welcome } from '../ui/welcome.tsx'
import { pollOfWatches } from './watch-parts.tsx'
import { WatchesTable } from './watches-table.tsx'

const FILTERS = { all: 'All', attention: 'Needs attention', scheduled: 'Scheduled' }
const CHANGES_SHOWN = 3

export function WatchesScreen(): ReactNode {
  const [typed, setTyped] = useParam('q')
  const [filter, setFilter] = useChoice('only', FILTERS)
  const q = searched(useSettled(typed))
  const only = filter === 'all' ? undefined : filter
  const paged = usePaged(
    ['watches', q, only],
    (slice, signal) =>
      api().call('listSeries', {
        query: { ...slice, q, only, sort: 'attention', offers: 'none', changes: CHANGES_SHOWN },
        signal,
      }),
    { poll: ({ items }) => pollOfWatches(items) },
  )
  const isNew = !typed && !q && !only && paged.query.data?.items.length === 0
  const tools = (
    <>
      <Chips label="Show" value={filter} options={FILTERS} onChange={setFilter} />
      <div>
        <SearchBox label="Search by name or host" value={typed} onChange={setTyped} />
      </div>
    </>
  )
  const none = <Empty title={only === 'attention' && !q ? 'No watch needs attention' : 'No watch matches'} />
  return (
    <>
      <Heading title="Watches" actions={!isNew && <NewLink what="watch" />}>
        What has changed. Those that need attention come first.
      </Heading>
      <Card isFlush tools={!isNew && tools}>
        <PagedList paged={paged} empty={isNew ? <Welcome title="No watches yet" /> : none}>
          {(watches) => <WatchesTable watches={watches} />}
        </PagedList>
      </Card>
    </>
  )
}
