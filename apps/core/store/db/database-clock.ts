import { steadyClock, type Clock } from '../../clock.ts'
import type { Sql } from './database.ts'
import { epochMs } from './rows.ts'

export interface DatabaseClock extends Clock {
  /** Compares with Postgres again. Call it now and then, since machines' clocks drift. */
  synchronise(): Promise<void>
}

const SAMPLES = 3

/**
 * Leases, holds and pauses are times that one machine writes and another reads, so all of them go by
 * Postgres's clock. It is read now and then, and followed in between on this process's monotonic one.
 */
export async function databaseClock(sql: Sql): Promise<DatabaseClock> {
  let offset = performance.timeOrigin

  async function synchronise(): Promise<void> {
    for (let sample = 0; sample < SAMPLES; sample++) {
      const sent = performance.now()
      const { rows } = await sql.query<{ now: number }>(`SELECT ${epochMs('clock_timestamp()')} AS now`)
      const received = performance.now()
      const theirs = rows[0]?.now ?? offset + sent
      // Postgres read its clock between the two. Correct only by the error that this proves,
      // allowing for the embedded database, whose clock has whole milliseconds.
      offset = Math.min(Math.max(offset, theirs - received), theirs + 1 - sent)
    }
  }

  await synchronise()
  return { ...steadyClock(() => offset), synchronise }
}
