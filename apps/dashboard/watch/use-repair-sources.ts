import type { UseQueryResult } from '@tanstack/react-query'
import type { Job, Schedule } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { tagged } from '../service/tagged.ts'
import type { Repair, Scheduled } from './repair-rules.ts'

const RUNS_LOOKED_AT = 20

/** The last ended crawl at a host, whose pages a series' warning is about. Null once it has been deleted. */
export function useWarnedRun(
  series: string,
  { host, suggestion }: Omit<Repair, 'checked'>,
  given?: Job,
): UseQueryResult<Job | null> {
  async function load(signal: AbortSignal): Promise<Job | null> {
    if (given) return given
    const { items } = await api().call('listJobs', { query: { series, host, limit: RUNS_LOOKED_AT }, signal })
    return (
      items.find(({ kind, finishedAt, counts }) => kind === 'crawl' && finishedAt && counts.fetched > 0) ??
      null
    )
  }
  // Another suggestion comes from another run.
  return useLoad(['warned run', series, host, suggestion, given?.id], load)
}

/** A series' schedules with their whole jobs, which are too large to poll. */
export function useWholeSchedules(series: string): UseQueryResult<Scheduled> {
  return useLoad(['whole schedules', series], async (signal) => {
    const { hosts, schedules } = await api().call('getSeries', {
      path: { series },
      query: { offers: 'none' },
      signal,
    })
    const whole = schedules.map(({ id }) =>
      tagged<Schedule>(api().raw('getSchedule', { path: { id }, signal })),
    )
    return { hosts, schedules: await Promise.all(whole) }
  })
}
