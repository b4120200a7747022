import type { Pool } from 'pg'
import type { Logger } from 'pino'
import { reasonOf } from '../../../reason.ts'

const INTERVAL_MS = 5000
const CHECKPOINT_AFTER_BYTES = 64 * 1024 * 1024

/**
 * Autovacuum's own rules, with a floor that suits small tables whose rows change all the time. A large value is one row
 * of its table, but a row of the TOAST table for each 2 KB, so those rows measure its bytes.
 */
const TABLES_DUE = `
  SELECT name, is_bloated FROM (
    SELECT s.relid::regclass::text AS name,
      s.n_dead_tup > 500 + 0.2 * c.reltuples OR s.n_ins_since_vacuum > 10000 + 0.5 * c.reltuples
        OR pg_stat_get_dead_tuples(c.reltoastrelid) > 500 + 0.2 * pg_stat_get_live_tuples(c.reltoastrelid) AS is_bloated,
      s.n_mod_since_analyze > 200 + 0.5 * c.reltuples AS is_stale
    FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid
  ) tables WHERE is_bloated OR is_stale`

/** Transaction ids wrap around after two billion, unless every table is vacuumed before then. */
const CLUSTER_STATE = `
  SELECT pg_current_wal_insert_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES} AS needs_checkpoint,
    (SELECT age(datfrozenxid) > 200000000 FROM pg_database WHERE datname = current_database()) AS needs_freeze
  FROM pg_control_checkpoint()`

/** Does what Postgres leaves to autovacuum and the checkpointer, neither of which runs in PGlite. */
export async function runUpkeep(pool: Pool): Promise<void> {
  await pool.query('SELECT pg_stat_force_next_flush()')
  const tables = await pool.query<{ name: string; is_bloated: boolean }>(TABLES_DUE)
  for (const { name, is_bloated } of tables.rows) {
    await pool.query(is_bloated ? `VACUUM (ANALYZE) ${name}` : `ANALYZE ${name}`)
  }
  const { rows } = await pool.query<{ needs_checkpoint: boolean; needs_freeze: boolean }>(CLUSTER_STATE)
  if (rows[0]?.needs_freeze) await pool.query('VACUUM (FREEZE)')
  if (rows[0]?.needs_checkpoint) await pool.query('CHECKPOINT')
}

/** Runs upkeep on a timer, whenever something was written. Returns the function that stops it. */
export function scheduleUpkeep(pool: Pool, log: Logger): () => Promise<void> {
  let lastPosition: string | undefined
  let running: Promise<void> | undefined

  async function runIfWritten(): Promise<void> {
    const { rows } = await pool.query<{ position: string }>('SELECT pg_current_wal_insert_lsn() AS position')
    if (rows[0]?.position === lastPosition) return
    lastPosition = rows[0]?.position
    await runUpkeep(pool)
  }

  const timer = setInterval(() => {
    running ??= runIfWritten()
      .catch((error: unknown) =>
        log.warn({ reason: reasonOf(error) }, 'Upkeep of the embedded database failed.'),
      )
      .finally(() => (running = undefined))
  }, INTERVAL_MS).unref()

  return async () => {
    clearInterval(timer)
    await running
  }
}
