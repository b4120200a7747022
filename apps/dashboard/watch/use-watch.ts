import type { UseQueryResult } from '@tanstack/react-query'
import type { Series } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { pollOfWatches } from '../watches/watch-parts.tsx'

export function useWatch(series: string): UseQueryResult<Series> {
  return useLoad(
    ['watch', series],
    (signal) => api().call('getSeries', { path: { series }, query: { offers: 'none', changes: 0 }, signal }),
    { poll: (watch) => pollOfWatches([watch]) },
  )
}
