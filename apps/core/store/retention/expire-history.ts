import { hasBackfills } from '../backfill/progress.ts'
import type { Database } from '../db/database.ts'
import { timestamp } from '../db/rows.ts'
import { LOWEST_ID } from '../queries/listing.ts'
import type { Store } from '../store.ts'
import { BATCH, inBatches } from './batches.ts'
import { deleteRecordsWhere } from './erase-records.ts'

/** Walks a table by id, so that no statement is long however few rows qualify, and runs `deletion` on each `batch`. */
function walk(
  database: Database,
  table: string,
  deletion: string,
  before: number,
  signal?: AbortSignal,
): Promise<void> {
  let after = LOWEST_ID
  return inBatches(async () => {
    const { rows } = await database.query<{ id: string }>(
      `WITH batch AS MATERIALIZED (SELECT id FROM ${table} WHERE id > $1 ORDER BY id LIMIT ${BATCH}), ${deletion}
       SELECT id FROM batch ORDER BY id`,
      [after, before],
    )
    after = rows.at(-1)?.id ?? after
    return rows.length
  }, signal)
}

const CUT_OFF = timestamp('$2')

/** The version that was in force at the cut-off stays. */
const OLD_RECORD_VERSIONS = `
  versions AS (
    DELETE FROM record_versions v USING batch, LATERAL (
      SELECT at, id FROM record_versions WHERE record_id = batch.id AND at < ${CUT_OFF} ORDER BY at DESC, id DESC LIMIT 1) kept
    WHERE v.record_id = batch.id AND (v.at, v.id) < (kept.at, kept.id)
  ), indexed AS (DELETE FROM record_values WHERE record_id IN (SELECT id FROM batch) AND until < ${CUT_OFF})`

/** A job's pages show their records through these, so none goes while a job from its time is left. */
const OLD_PAGE_VERSIONS = `
  versions AS (
    DELETE FROM states s USING batch WHERE s.id = batch.id AND s.last_seen_at < ${CUT_OFF}
      AND (s.gone_at < ${CUT_OFF} OR (
        SELECT true FROM states later
        WHERE later.key = s.key AND later.first_seen_at > s.first_seen_at AND later.first_seen_at < ${CUT_OFF}
          AND coalesce(later.variant = s.variant, true) LIMIT 1))
      AND s.last_seen_at < coalesce((SELECT created_at FROM jobs WHERE series = s.series ORDER BY id LIMIT 1), 'infinity')
  )`

/** Deletes the versions that ended more than `days` ago, and the records that have been gone or unwatched for as long. */
export async function expireHistory(
  { database, clock }: Store,
  days: number,
  signal?: AbortSignal,
): Promise<void> {
  if (await hasBackfills(database)) return
  const before = clock.now() - days * 86_400_000
  const hosts = await database.prisma.seriesHost.findMany({
    where: { NOT: { gone: 0, unwatched: 0 } },
    select: { id: true, series: true },
  })
  const isLongOver = `r.state <> 'present' AND (SELECT max(at) FROM record_versions WHERE record_id = r.id) < ${timestamp('$4')}`
  for (const host of hosts) await deleteRecordsWhere(database, host, isLongOver, [before], signal)
  await walk(database, 'records', OLD_RECORD_VERSIONS, before, signal)
  await walk(database, 'states', OLD_PAGE_VERSIONS, before, signal)
}
