import type { ReactNode } from 'react'
import type { Input } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { Downloads } from '../ui/downloads.tsx'

const FORMATS = ['csv', 'xlsx', 'jsonl', 'parquet'] as const

export type ExportQuery = Omit<NonNullable<Input<'exportSeries'>['query']>, 'format'>

export function SeriesExports({ series, query }: { series: string; query: ExportQuery }): ReactNode {
  return (
    <Downloads
      formats={FORMATS}
      path={`/series/${encodeURIComponent(series)}/export`}
      query={query}
      load={(format) => api().raw('exportSeries', { path: { series }, query: { format, ...query } })}
    />
  )
}
