import type { JobKind, JobSpec } from '../../jobs/spec.ts'
import type { Database, Db, Sql } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import { queueAlert, withoutErased, type AlertMessage } from './outbox.ts'

const CLAIM_MS = 60_000

/** Notes that a new job's alerts are to be made once it has ended. Call it in the transaction that inserts the job. */
export async function expectAlerts(
  { prisma }: Db,
  jobId: string,
  spec: JobSpec,
  kind?: JobKind,
): Promise<void> {
  if (spec.alerts && kind !== 'reextract') await prisma.pendingAlerts.createMany({ data: { jobId } })
}

/**
 * Gives an ended job whose alerts nobody is making. The claim only saves double work, and lets other jobs
 * pass one that fails: `finishAlerts` is what makes them count once.
 */
export async function claimAlerts(sql: Sql, now: number): Promise<string | undefined> {
  const { rows } = await sql.query<{ id: string }>(
    `UPDATE pending_alerts SET claimed_until = ${timestamp('$2')}
     WHERE job_id = (
       SELECT job_id FROM pending_alerts p
       WHERE (claimed_until IS NULL OR claimed_until <= ${timestamp('$1')})
         AND (SELECT finished_at IS NULL FROM jobs WHERE id = p.job_id) IS NOT TRUE
       ORDER BY job_id LIMIT 1 FOR UPDATE SKIP LOCKED)
     RETURNING job_id AS id`,
    [now, now + CLAIM_MS],
  )
  return rows[0]?.id
}

export async function renewClaim({ prisma }: Db, jobId: string, now: number): Promise<void> {
  await prisma.pendingAlerts.updateMany({
    where: { jobId },
    data: { claimedUntil: new Date(now + CLAIM_MS) },
  })
}

export async function releaseClaim({ prisma }: Db, jobId: string): Promise<void> {
  await prisma.pendingAlerts.updateMany({ where: { jobId }, data: { claimedUntil: null } })
}

/** Queues the messages, unless another worker has done so or the job has been deleted. */
export function finishAlerts(
  database: Database,
  jobId: string,
  messages: AlertMessage[],
  now: number,
): Promise<void> {
  return database.sqlTransaction(async (sql) => {
    const job = await sql.query('SELECT FROM jobs WHERE id = $1 AND deleted_at IS NULL FOR SHARE', [jobId])
    const pending = await sql.query('DELETE FROM pending_alerts WHERE job_id = $1 RETURNING 1', [jobId])
    if (job.rows.length === 0 || pending.rows.length === 0) return
    for (const message of messages) {
      const data = await withoutErased(sql, message.data)
      if (data.count > 0 || data.trouble.length > 0) await queueAlert(sql, { ...message, data }, now)
    }
  })
}
