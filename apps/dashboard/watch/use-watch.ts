import type { UseQueryResult } from '@tanstack/react-query'
import type { Series } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { useReloadOnChange } from '../service/use-reload.ts'
import { pollOfWatches } from '../watches/watch-parts.tsx'

/** When a run ends, the watch's tabs are loaded again, or they would lag behind its counts. */
export function useWatch(series: string): UseQueryResult<Series> {
  const query = useLoad(
    ['watch', series],
    (signal) => api().call('getSeries', { path: { series }, query: { offers: 'none', changes: 0 }, signal }),
    { poll: (watch) => pollOfWatches([watch]) },
  )
  useReloadOnChange(query.data && String(query.data.lastRun?.finishedAt), [])
  return query
}
