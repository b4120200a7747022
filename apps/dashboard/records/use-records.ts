import type { Series, SeriesRecord, Trend } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, CALM_MS } from '../service/queries.ts'
import { usePaged, type Paged } from '../service/use-paged.ts'
import { chartedField } from './column-choice.ts'
import type { Filters } from './filters.ts'

export type RecordRow = SeriesRecord & { trend?: Trend }

/** Rows are shown only with their trends, or an old value would look current for a moment. */
export async function withTrends(
  series: string,
  records: SeriesRecord[],
  query: { field?: string; at?: string },
  signal: AbortSignal,
): Promise<RecordRow[]> {
  if (records.length === 0) return []
  const id = records.map((record) => record.id)
  const { items } = await api().call('getTrends', { path: { series }, query: { id, ...query }, signal })
  return records.map((record) => ({ ...record, trend: items.find(({ recordId }) => recordId === record.id) }))
}

export function useRecords({ series, fields, lastRun }: Series, filters: Filters): Paged<RecordRow> {
  const isBusy = lastRun?.status === 'running' || lastRun?.status === 'queued'
  return usePaged<RecordRow>(
    ['records', series, filters],
    async (slice, signal) => {
      const query = { ...filters, ...slice }
      const { items, nextCursor } = await api().call('listRecords', { path: { series }, query, signal })
      const trends = { field: chartedField(fields, items), at: filters.at }
      return { items: await withTrends(series, items, trends, signal), nextCursor }
    },
    { keepsLast: true, poll: () => (isBusy ? 2 * BUSY_MS : CALM_MS) },
  )
}
