import type { ReactNode } from 'react'
import type { Input } from '../../client/index.ts'
import { TABLE_FORMATS } from '../../core/exports/formats.ts'
import { api } from '../service/client.ts'
import { Downloads } from '../ui/downloads.tsx'

export type ExportQuery = Omit<NonNullable<Input<'exportSeries'>['query']>, 'format'>

export function SeriesExports({ series, query }: { series: string; query: ExportQuery }): ReactNode {
  return (
    <Downloads
      formats={TABLE_FORMATS}
      path={`/series/${encodeURIComponent(series)}/export`}
      query={query}
      load={(format) => api().raw('exportSeries', { path: { series }, query: { format, ...query } })}
    />
  )
}
