import { useState, type ReactNode } from 'react'
import type { Host, HostState } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { linkTo } from '../shell/route.ts'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { Heading } from '../ui/heading.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { duration } from '../words/numbers.ts'
import { withoutCalls } from '../words/reasons.ts'
import { isDueSoon } from './host-pace.ts'

const STATES = { all: 'All', active: 'Active', waiting: 'Waiting', blocked: 'Blocked', idle: 'Idle' }

const COLUMNS: Column<Host>[] = [
  {
    title: 'Host',
    kind: 'wide',
    cell: ({ host }) => (
      <a className="name" href={linkTo(['hosts', host])}>
        {host}
      </a>
    ),
  },
  {
    title: 'State',
    cell: ({ state }) => (
      <div>
        <StateBadge state={state} />
      </div>
    ),
  },
  {
    title: 'Why',
    kind: 'wide',
    cell: ({ reason }) => reason && <span className="quiet">{withoutCalls(reason.message)}</span>,
  },
  { title: 'Pause', kind: 'end', cell: ({ delayMs }) => duration(delayMs) },
  {
    title: 'Last answer',
    kind: 'end',
    cell: ({ lastResponseAt }) => lastResponseAt && <Time at={lastResponseAt} />,
  },
]

function NoHosts({ name, isFiltered }: { name: string; isFiltered: boolean }): ReactNode {
  const action = name.includes('.') && (
    <a className="button" href={linkTo(['hosts', name])}>
      Set a policy for {name}
    </a>
  )
  return (
    <Empty icon="globe" title={isFiltered ? 'No host matches' : 'No hosts yet'} actions={action}>
      A host appears once a job has crawled it. To give it a policy before that, search for its name.
    </Empty>
  )
}

export function HostsScreen(): ReactNode {
  const [state, setState] = useState<HostState | 'all'>('all')
  const [typed, setTyped] = useState('')
  // People paste whole URLs here.
  const name = useSettled(
    typed
      .trim()
      .toLowerCase()
      .replace(/^(https?:\/\/)?(www\.)?([^/]*).*/, '$3')
      .replace(/:\d+$/, ''),
  )
  const filter = { state: state === 'all' ? undefined : state, name: name || undefined }
  const paged = usePaged(
    ['hosts', filter],
    (slice, signal) => api().call('listHosts', { query: { ...filter, ...slice }, signal }),
    {
      poll: ({ items }) => (items.some(isDueSoon) ? BUSY_MS * 2 : CALM_MS),
    },
  )
  const tools = (
    <>
      <Chips label="State" value={state} options={STATES} onChange={setState} />
      <SearchBox label="Find a host" value={typed} onChange={setTyped} />
    </>
  )
  return (
    <>
      <Heading title="Hosts">Each host gets one request at a time, however many jobs want it.</Heading>
      <Card isFlush tools={tools}>
        <PagedList
          paged={paged}
          empty={<NoHosts name={name} isFiltered={Boolean(filter.state ?? filter.name)} />}
        >
          {(hosts) => <Table label="Hosts" columns={COLUMNS} rows={hosts} />}
        </PagedList>
      </Card>
    </>
  )
}
