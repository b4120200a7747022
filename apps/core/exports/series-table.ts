import type { FieldChange } from '../records/record.ts'
import type { Database } from '../store/db/database.ts'
import { exportedChanges, type ChangeFilter, type ChangeView } from '../store/queries/changes.ts'
import {
  exportedRecords,
  exportedVersions,
  selectRecords,
  type ExportedVersion,
  type ExportFilter,
} from '../store/queries/exported-records.ts'
import type { RecordView } from '../store/queries/record-view.ts'
import type { KnownSeries } from '../store/queries/series.ts'
import { tableOf, type Layout } from './item-table.ts'
import type { Table, TableFormat } from './table.ts'

export const SERIES_VIEWS = ['records', 'history', 'changes'] as const

export type SeriesExport =
  { view: 'records' | 'history'; filter: ExportFilter } | { view: 'changes'; filter: ChangeFilter }

type ChangeRow = Omit<ChangeView, 'diff' | 'redirect'> & Partial<FieldChange> & { redirectedTo?: string }

const IDENTITY = { key: 'found', host: 'text', pageUrl: 'text' } as const

const RECORDS: Layout<RecordView> = {
  beforeFields: { id: 'text', ...IDENTITY },
  afterFields: {
    state: 'text',
    firstSeenAt: 'time',
    lastSeenAt: 'time',
    changedAt: 'time',
    goneAt: 'time',
    meta: 'mixed',
    headers: 'text',
  },
}

const HISTORY: Layout<ExportedVersion> = {
  beforeFields: { recordId: 'text', ...IDENTITY, from: 'time', to: 'time' },
  afterFields: { jobId: 'text', snapshotId: 'text' },
}

const CHANGES: Layout<ChangeRow> = {
  beforeFields: {
    recordId: 'text',
    ...IDENTITY,
    at: 'time',
    kind: 'text',
    field: 'text',
    before: 'mixed',
    after: 'mixed',
  },
  afterFields: { jobId: 'text', redirectedTo: 'text' },
}

function rowsOfChange({
  recordId,
  key,
  host,
  pageUrl,
  at,
  kind,
  jobId,
  fields,
  diff,
  redirect,
}: ChangeView): ChangeRow[] {
  const entries: Partial<FieldChange>[] = kind === 'changed' && diff.length > 0 ? diff : [{}]
  // Written out: with a spread, a large export takes four times the memory.
  return entries.map(({ field, before, after }) => ({
    recordId,
    key,
    host,
    pageUrl,
    at,
    kind,
    jobId,
    fields,
    field,
    before,
    after,
    redirectedTo: redirect?.to,
  }))
}

async function* rowsOfChanges(batches: AsyncIterable<ChangeView[]>): AsyncGenerator<ChangeRow[]> {
  for await (const changes of batches) yield changes.flatMap(rowsOfChange)
}

export async function seriesTable(
  database: Database,
  { name, fields }: KnownSeries,
  { view, filter }: SeriesExport,
  format: TableFormat,
  signal: AbortSignal,
): Promise<Table> {
  const options = { name: view, fields, format, signal }
  if (view === 'changes')
    return tableOf(() => rowsOfChanges(exportedChanges(database, name, filter)), CHANGES, options)
  const ids = await selectRecords(database, name, filter)
  if (view === 'history') return tableOf(() => exportedVersions(database, ids, filter), HISTORY, options)
  return tableOf(() => exportedRecords(database, ids, filter.at), RECORDS, options)
}
