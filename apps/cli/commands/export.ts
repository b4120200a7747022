import { hasEnded, type Change, type Client, type Job } from '../../client/index.ts'
import { EXPORT_FORMATS } from '../../core/exports/formats.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { dataOf } from '../output/job-data.ts'
import { outputOf, write, type OutputFlags } from '../output/destination.ts'
import { exportSeries, refuseViewFilters, type ViewFlags } from './export-series.ts'
import { jobWithId } from './job-with-id.ts'

export type ExportFlags = OutputFlags & ServiceFlags & ViewFlags & { change?: Change }

/** By its id, or else the newest job that has ended in the series of that name. */
async function findJob(client: Client, wanted: string): Promise<Job> {
  const byId = await jobWithId(client, wanted)
  if (byId) return byId
  let unended: Job | undefined
  for await (const job of client.iterate('listJobs', { query: { series: wanted, limit: 10 } })) {
    if (hasEnded(job)) return job
    unended ??= job
  }
  if (unended) return unended
  throw new UsageError(`No job has the id or the series "${wanted}". List them with: treadlight jobs`)
}

export function exportJob(wanted: string, flags: ExportFlags): Promise<number> {
  if (wanted.trim() === '') throw new UsageError("Give a job's id or the name of its series.")
  if (flags.view) {
    if (flags.change)
      throw new UsageError("--change is about a job's pages. With --view changes, give --kind.")
    return exportSeries(wanted.trim(), flags)
  }
  refuseViewFilters(flags)
  const { path, format } = outputOf(flags, EXPORT_FORMATS)
  return withService(flags, 'stored data', async (client) => {
    const job = await findJob(client, wanted.trim())
    if (job.status !== 'completed') console.error(`Job ${job.id} is ${job.status}, so pages may be missing.`)
    await write(dataOf(client, job, { format, change: flags.change }), path)
    return EXIT.completed
  })
}
