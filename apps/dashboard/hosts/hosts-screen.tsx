import type { ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged } from '../service/use-paged.ts'
import { linkTo, useChoice, useParam } from '../shell/route.ts'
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
import { withoutCalls } from '../words/reasons.ts'
import { isDueSoon } from './host-pace.ts'
import { Pause } from './pause.tsx'
import { typedHost } from './typed-host.ts'

const STATES = { all: 'All', active: 'Active', waiting: 'Waiting', blocked: 'Blocked', idle: 'Idle' }

function Why({ host }: { host: Host }): ReactNode {
  const { reason, nextRequestAt } = host
  if (!reason) return null
  return (
    <span className="quiet">
      {withoutCalls(reason.message)}
      {nextRequestAt && !isDueSoon(host) && (
        <>
          {' '}
          The wait ends <Time at={nextRequestAt} />.
        </>
      )}
    </span>
  )
}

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
    cell: (host) => <Why host={host} />,
  },
  { title: 'Pause', kind: 'end', cell: (host) => <Pause of={host} /> },
  {
    title: 'Last answer',
    kind: 'end',
    cell: ({ lastResponseAt }) => lastResponseAt && <Time at={lastResponseAt} />,
  },
]

function NoHosts({ name, isFiltered }: { name: string; isFiltered: boolean }): ReactNode {
  const action = /^[^\s/]+\.[^\s/]+$/.test(name) && (
    <a className="button" href={linkTo(['hosts', name])}>
      Set a policy for {name}
    </a>
  )
  return (
    <Empty icon="globe" title={isFiltered ? 'No host matches' : 'No hosts yet'} actions={action}>
      A host appears once a job has a page there. To give it a policy before that, search for its name.
    </Empty>
  )
}

export function HostsScreen(): ReactNode {
  const [state, setState] = useChoice('state', STATES)
  const [typed, setTyped] = useParam('q')
  const name = useSettled(typedHost(typed))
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
