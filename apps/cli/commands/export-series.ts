import type { Input } from '../../client/index.ts'
import { TABLE_FORMATS } from '../../core/exports/formats.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { outputOf, write, type OutputFlags } from '../output/destination.ts'
import { download } from '../output/download.ts'
import { jobWithId } from './job-with-id.ts'
import {
  changeQueryOf,
  checkedSeries,
  recordQueryOf,
  type ChangeFlags,
  type RecordFlags,
} from './series-flags.ts'

export type ViewFlags = RecordFlags & ChangeFlags & Pick<NonNullable<Input<'exportSeries'>['query']>, 'view'>

const FILTERS = ['state', 'host', 'at', 'search', 'where', 'sort', 'kind', 'from', 'to'] as const

/** A job's own export has none of these filters, and must not seem to have applied one. */
export function refuseViewFilters(flags: ViewFlags): void {
  const given = FILTERS.find((name) => flags[name] !== undefined)
  if (given) throw new UsageError(`--${given} needs --view: records, history or changes.`)
}

export function exportSeries(typed: string, flags: ServiceFlags & OutputFlags & ViewFlags): Promise<number> {
  const wanted = checkedSeries(typed)
  const { path, format } = outputOf(flags, TABLE_FORMATS)
  return withService(flags, 'stored data', async (client) => {
    const job = await jobWithId(client, wanted)
    const query = {
      ...recordQueryOf(flags),
      ...changeQueryOf(flags),
      view: flags.view,
      format,
      jobId: job?.id,
    }
    const response = await client.raw('exportSeries', { path: { series: job?.series ?? wanted }, query })
    await write(download(response, "Try again. If it stops again, the service's log has the cause."), path)
    return EXIT.completed
  })
}
