import { NO_RECORDS, type RecordCounts } from '../../records/record.ts'
import type { Db } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'

type Job = Row<'Job'>

export interface SeriesRun extends Pick<
  Job,
  'id' | 'name' | 'kind' | 'scheduleId' | 'status' | 'reason' | 'createdAt' | 'finishedAt'
> {
  counts: Pick<Job, 'pending' | 'fetched' | 'skipped' | 'failed' | 'new' | 'changed' | 'unchanged' | 'gone'>
  records: RecordCounts
  incompleteHosts: number
  firstIncompleteHost: string | null
}

/** These jobs as their series show them, by id. */
export async function runsById({ prisma }: Db, ids: string[]): Promise<Map<string, SeriesRun>> {
  const jobs = await prisma.job.findMany({
    where: { id: { in: ids } },
    omit: { spec: true, health: true, warnings: true, webhookSecret: true },
  })
  const gaps = await prisma.jobHost.groupBy({
    by: ['jobId'],
    where: { jobId: { in: ids }, gap: { not: Prisma.DbNull } },
    _count: true,
    _min: { host: true },
  })
  const gapsByJob = new Map(gaps.map((gap) => [gap.jobId, gap]))
  const runs = jobs.map((row): SeriesRun => {
    const job = typed('Job', row)
    const { id, name, kind, scheduleId, status, reason, createdAt, finishedAt } = job
    const { pending, fetched, skipped, failed, changed, unchanged, gone } = job
    const counts = { pending, fetched, skipped, failed, new: job.new, changed, unchanged, gone }
    const records = { ...NO_RECORDS, ...job.records }
    const gap = gapsByJob.get(id)
    return {
      id,
      name,
      kind,
      scheduleId,
      status,
      reason,
      createdAt,
      finishedAt,
      counts,
      records,
      incompleteHosts: gap?._count ?? 0,
      firstIncompleteHost: gap?._min.host ?? null,
    }
  })
  return new Map(runs.map((run) => [run.id, run]))
}
