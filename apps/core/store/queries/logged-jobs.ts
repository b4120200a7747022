import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'

/** What a job's requests were for. */
export type LoggedJob = Omit<Row<'DeletedJob'>, 'finishedAt'> & { isDeleted: boolean }

/** SQL for a job's purpose, its treatment of personal data and its legal basis. */
export const JOB_USE = `coalesce(spec->>'purpose', 'analysis'), coalesce(spec->>'personalData', 'redact'), spec->>'legalBasis'`

/** Whether they are kept or deleted. */
export async function loggedJobs(sql: Sql, ids: string[]): Promise<LoggedJob[]> {
  const { rows } = await sql.query<LoggedJob>(
    `select id, name, purpose, personal_data as "personalData", legal_basis as "legalBasis", true as "isDeleted"
     from deleted_jobs where id = any($1)
     union all
     select id, name, ${JOB_USE}, deleted_at is not null from jobs where id = any($1)`,
    [ids],
  )
  return rows
}
