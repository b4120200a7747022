import { completeTallies, fieldWarnings, type FieldHealth } from '../../jobs/health.ts'
import { fieldNamesOf } from '../../jobs/site-options.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'

/** A job is judged by host when it ends. Until then, it is compared as a whole with its series' last run. */
export async function jobHealth(
  sql: Sql,
  job: Pick<Row<'Job'>, 'id' | 'series' | 'spec' | 'health' | 'warnings'>,
): Promise<FieldHealth> {
  const names = fieldNamesOf(job.spec)
  const fields = completeTallies(job.health, names)
  if (job.warnings || names.length === 0) return { fields, warnings: job.warnings ?? [] }
  // A run that fetched nothing says nothing of the fields, and must not hide a redesign from the next.
  const { rows } = await sql.query<Pick<Row<'Job'>, 'health'>>(
    `SELECT health FROM jobs
     WHERE series = $1 AND id < $2 AND kind = 'crawl' AND fetched > 0
       AND finished_at IS NOT NULL AND deleted_at IS NULL
     ORDER BY id DESC LIMIT 1`,
    [job.series, job.id],
  )
  return { fields, warnings: fieldWarnings(fields, rows[0]?.health ?? {}, null) }
}
