import { troubleOf, type Gaps } from '../../alerts/trouble.ts'
import type { Reason } from '../../jobs/outcomes.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'

export interface EndedRun extends Pick<
  Row<'Job'>,
  'id' | 'name' | 'series' | 'scheduleId' | 'spec' | 'finishedAt'
> {
  trouble: Reason<string>[]
}

const HOSTS_NAMED = 20

async function gapsOf(sql: Sql, jobId: string): Promise<Gaps> {
  const { rows } = await sql.query<Gaps['first'][number] & Pick<Gaps, 'count'>>(
    `SELECT host, gap, count(*) OVER ()::int AS count FROM job_hosts
     WHERE job_id = $1 AND gap IS NOT NULL ORDER BY host LIMIT ${HOSTS_NAMED}`,
    [jobId],
  )
  return { first: rows, count: rows[0]?.count ?? 0 }
}

/** Undefined if the job has been deleted. */
export async function endedRun(db: Db, id: string): Promise<EndedRun | undefined> {
  const row = await db.prisma.job.findFirst({ where: { id, deletedAt: null } })
  if (!row) return undefined
  const job = typed('Job', row)
  // A retry asks for only some of the pages, so it is never complete.
  const gaps = job.kind === 'crawl' ? await gapsOf(db, id) : { first: [], count: 0 }
  return { ...job, trouble: troubleOf(job, gaps) }
}
