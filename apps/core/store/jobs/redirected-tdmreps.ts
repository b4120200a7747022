import { hostOf } from '../../host-name.ts'
import { RANKS, type NewTask } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'

type Waiting = Pick<NewTask, 'url' | 'state'>

/** The job's requests for the tdmrep.json of other origins that a redirect has led to `origin`. */
export async function redirectedTdmReps(sql: Sql, jobId: string, origin: string): Promise<Waiting[]> {
  const { rows } = await sql.query<Waiting>(
    `SELECT url, state FROM tasks
     WHERE job_id = $1 AND host = $2 AND rank = $3
       AND starts_with(url, $4) AND NOT starts_with(state->>'source', $4)`,
    [jobId, hostOf(origin), RANKS.tdmrep, `${origin}/`],
  )
  return rows
}
