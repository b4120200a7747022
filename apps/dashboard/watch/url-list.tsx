import { useRef, type ReactNode } from 'react'
import type { SeriesSchedule, StartUrl } from '../../client/index.ts'
import { searched } from '../records/filters.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { useParam } from '../shell/route.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'

function pairsOf(value: unknown): string[] {
  const textOf = (one: unknown): string => (typeof one === 'string' ? one : JSON.stringify(one))
  if (value === undefined || value === null) return []
  if (typeof value !== 'object' || Array.isArray(value)) return [textOf(value)]
  return Object.entries(value).map(([name, one]) => `${name}: ${textOf(one)}`)
}

function Entry({ entry: { url, meta, inputs, form, json, steps } }: { entry: StartUrl }): ReactNode {
  const details = [...[meta, inputs, form, json].flatMap(pairsOf), ...(steps ? ['Fills in a form'] : [])]
  return (
    <div>
      {inputs ? <span className="url">{clipped(url, 120)}</span> : <OutsideLink url={url} />}
      <p className="quiet small">{clipped(details.join(' · '), 200)}</p>
    </div>
  )
}

export function UrlList({ schedule: { id, urlCount } }: { schedule: SeriesSchedule }): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const [typed, setTyped] = useParam('q')
  const q = searched(useSettled(typed))
  const paged = usePaged(['schedule urls', id, q], (slice, signal) =>
    api().call('listScheduleUrls', { path: { id }, query: { ...slice, q }, signal }),
  )

  async function remove(entry: StartUrl): Promise<void> {
    await api().call('changeScheduleUrls', { path: { id }, body: { remove: [entry] } })
    // The button that has the focus is about to go.
    list.current?.querySelector<HTMLElement>('.table')?.focus({ preventScroll: true })
  }

  const removal = (entry: StartUrl): ReactNode => (
    <div className="row">
      <ActionButton
        run={() => remove(entry)}
        done="The URL is removed."
        question={{
          title: 'Stop watching this URL?',
          consequence: `${clipped(entry.url, 120)} is no longer fetched. Its records and their history stay, as unwatched.`,
          confirm: 'Remove the URL',
        }}
      >
        Remove <span className="unseen">{clipped(entry.url, 120)}</span>
      </ActionButton>
    </div>
  )
  const columns: Column<StartUrl>[] = [
    { title: 'URL', kind: 'wide', cell: (entry) => <Entry entry={entry} /> },
  ]
  if (urlCount > 1) columns.push({ title: 'Actions', kind: 'actions', cell: removal })
  const search = (
    <div>
      <SearchBox label="Search the URLs" value={typed} onChange={setTyped} />
    </div>
  )
  return (
    <div ref={list}>
      <Card
        isFlush
        title={counted(urlCount, 'URL')}
        note={urlCount === 1 && 'A schedule needs one URL. To remove this one, add another first.'}
        tools={search}
      >
        <PagedList paged={paged} empty={<Empty title="No URL matches" />}>
          {(entries) => (
            <Table label="URLs" columns={columns} rows={entries} keyOf={(entry) => JSON.stringify(entry)} />
          )}
        </PagedList>
      </Card>
    </div>
  )
}
