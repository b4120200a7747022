import { useState, type ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { setParams, useChoice, useRoute } from '../shell/route.ts'
import { Chips } from '../ui/chips.tsx'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { whole } from '../words/numbers.ts'
import { ActiveFilters } from './active-filters.tsx'
import { AsOfInput, AsOfNotice } from './as-of.tsx'
import { allColumns, chartedField, usualColumns } from './column-choice.ts'
import { ColumnPicker } from './column-picker.tsx'
import { FilterForm } from './filter-form.tsx'
import { comparesMoney, filtersIn, STATES, type Filters } from './filters.ts'
import { RecordsTable } from './records-table.tsx'
import { SeriesExports } from './series-exports.tsx'
import { useRecords } from './use-records.ts'

const PANELS = ['Filter', 'As of', 'Columns', 'Export'] as const

type Panel = (typeof PANELS)[number]

function isNarrowed({ search, host, where, at }: Filters): boolean {
  return Boolean(search ?? host ?? at) || where.length > 0
}

/** The counts are of the whole watch today, so they are left off a narrower list. */
function stateOptions({ counts }: Series, filters: Filters): Record<string, string> {
  const label = (state: keyof typeof counts): string =>
    isNarrowed(filters) ? STATES[state] : `${STATES[state]} (${whole(counts[state])})`
  const hasUnwatched = counts.unwatched > 0 || filters.state === 'unwatched'
  return {
    present: label('present'),
    gone: label('gone'),
    ...(hasUnwatched && { unwatched: label('unwatched') }),
    all: STATES.all,
  }
}

function NoRecords({ series, filters }: { series: Series; filters: Filters }): ReactNode {
  if (series.fields.length === 0)
    return <Empty title="This watch reads no fields">It compares whole pages, so it has no records.</Empty>
  if (!isNarrowed(filters) && filters.state !== 'all' && Object.values(series.counts).some(Boolean))
    return <Empty title={`No record is marked as ${filters.state}`} />
  if (!isNarrowed(filters)) return <Empty title="No records yet">They appear here as a run reads them.</Empty>
  const clear = (
    <button
      type="button"
      className="button"
      onClick={() => setParams({ search: '', host: '', where: [], at: '' })}
    >
      Clear the search and filters
    </button>
  )
  return (
    <Empty
      title={filters.state === 'all' ? 'No record matches' : `No ${filters.state} record matches`}
      actions={clear}
    />
  )
}

export function RecordList({ series, search }: { series: Series; search: string | undefined }): ReactNode {
  const { fields } = series
  const { query } = useRoute()
  const [state, setState] = useChoice('state', STATES)
  const [panel, setPanel] = useState<Panel>()
  const filters = { state, search, ...filtersIn(query, fields) }
  const paged = useRecords(series, filters)
  const records = paged.query.data?.items ?? []
  const shown = query.has('column') ? query.getAll('column') : usualColumns(fields, records, filters)
  const panels: Record<Panel, ReactNode> = {
    Filter: <FilterForm fields={fields} records={records} where={filters.where} />,
    'As of': <AsOfInput />,
    Columns: <ColumnPicker all={allColumns(fields, chartedField(fields, records))} shown={shown} />,
    Export: (
      <div className="row apart">
        <p className="quiet">Every record that matches, in this order, with all its fields.</p>
        <SeriesExports series={series.series} query={filters} />
      </div>
    ),
  }
  return (
    <>
      <Chips<string>
        label="State"
        value={state}
        options={stateOptions(series, filters)}
        onChange={(value) => setState(value as Filters['state'])}
      />
      <div className="row panel-buttons">
        {PANELS.map((name) => (
          <button
            key={name}
            type="button"
            className="button"
            aria-expanded={name === panel}
            onClick={() => setPanel(name === panel ? undefined : name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div className="asked stack">
        {panel && <div className="well">{panels[panel]}</div>}
        <ActiveFilters filters={filters} fields={fields} />
        {fields.includes('currency') && comparesMoney(filters) && (
          <p className="quiet small">Prices are compared as plain numbers, whatever their currency.</p>
        )}
        <AsOfNotice />
      </div>
      <div className="found" aria-busy={paged.query.isPlaceholderData}>
        <PagedList paged={paged} empty={<NoRecords series={series} filters={filters} />}>
          {(rows) => <RecordsTable series={series} records={rows} shown={shown} />}
        </PagedList>
      </div>
    </>
  )
}
