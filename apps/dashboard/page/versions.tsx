import type { ReactNode } from 'react'
import type { Snapshot } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { saveFile } from '../service/save-file.ts'
import { usePaged } from '../service/use-paged.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { size } from '../words/numbers.ts'
import { moment } from '../words/times.ts'
import { Comparison } from './comparison.tsx'

/** Text is saved as .txt: opened as HTML, a page would run its scripts and call its site. */
async function download({ id }: Snapshot): Promise<void> {
  const response = await api().raw('getSnapshotBody', { path: { id } })
  const isText = response.headers.get('content-type')?.includes('charset=')
  saveFile(`snapshot-${id}.${isText ? 'txt' : 'bin'}`, await response.blob())
}

const COLUMNS: Column<Snapshot>[] = [
  { title: 'First seen', cell: ({ firstSeenAt }) => moment(firstSeenAt) },
  { title: 'Last seen', cell: ({ lastSeenAt }) => moment(lastSeenAt) },
  {
    title: 'Personal data',
    cell: ({ redacted }) => (redacted ? 'Removed, where recognised' : 'Not removed'),
  },
  { title: 'Size', kind: 'end', cell: (version) => size(version.size) },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (version) => (
      <div className="row">
        <ActionButton run={() => download(version)}>Download</ActionButton>
      </div>
    ),
  },
]

export function Versions({ url }: { url: string }): ReactNode {
  const paged = usePaged(['snapshots', url], (slice, signal) =>
    api().call('listSnapshots', { query: { ...slice, url }, signal }),
  )
  const versions = paged.query.data?.items ?? []
  const empty = (
    <Empty title="No stored version">
      The page was not fetched, its job keeps no snapshots, or its site asks not to be archived.
    </Empty>
  )
  return (
    <>
      {versions[0] && <Comparison key={versions[0].id} versions={versions} />}
      <Card isFlush title="Versions" note="A version is stored each time that the page differs.">
        <PagedList paged={paged} empty={empty}>
          {(rows) => <Table label="Versions" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
        </PagedList>
      </Card>
    </>
  )
}
