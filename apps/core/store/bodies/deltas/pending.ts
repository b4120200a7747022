import { eachDespiteFailures } from '../../../each-despite-failures.ts'
import type { Database } from '../../db/database.ts'
import type { Row } from '../../db/models.ts'
import { timestamp } from '../../db/rows.ts'
import type { Store } from '../../store.ts'
import { compactBefore } from './versions.ts'

const AT_ONCE = 40
/** So that one body is compressed while the next is loaded or saved. */
const SIDE_BY_SIDE = 2
/** After this long, what failed or was left by a dead worker is taken again. Doing it twice does no harm. */
const TAKEN_MS = 300_000

/** Oldest first: snapshots' ids rise with time. */
const TAKE = `
  UPDATE pending_deltas SET taken_until = ${timestamp(`$1::float8 + ${TAKEN_MS}`)} WHERE snapshot_id = ANY(ARRAY(
    SELECT snapshot_id FROM pending_deltas WHERE taken_until IS NULL OR taken_until < ${timestamp('$1')}
    ORDER BY snapshot_id LIMIT ${AT_ONCE} FOR UPDATE SKIP LOCKED))
  RETURNING snapshot_id AS "snapshotId",
    coalesce((SELECT hashtext(url) & 255 FROM snapshots WHERE id = snapshot_id), 0) % ${SIDE_BY_SIDE} AS side`

/** A URL's versions are all on one side, which keeps them in order. */
type Taken = Pick<Row<'PendingDelta'>, 'snapshotId'> & { side: number }

async function workThrough(database: Database, notes: Taken[], signal?: AbortSignal): Promise<void> {
  const done: string[] = []
  try {
    await eachDespiteFailures(notes.map(({ snapshotId }) => snapshotId).toSorted(), async (id) => {
      if (!signal?.aborted && (await compactBefore(database, id))) done.push(id)
    })
  } finally {
    await database.query('DELETE FROM pending_deltas WHERE snapshot_id = ANY($1)', [done])
  }
}

/** Works through the new snapshots that commits have noted, until none is left. */
export async function storePendingDeltas(
  { database, clock }: Pick<Store, 'database' | 'clock'>,
  signal?: AbortSignal,
): Promise<void> {
  while (!signal?.aborted) {
    const { rows } = await database.query<Taken>(TAKE, [clock.now()])
    if (rows.length === 0) return
    const sides = Array.from({ length: SIDE_BY_SIDE }, (_, side) => rows.filter((note) => note.side === side))
    for (const outcome of await Promise.allSettled(
      sides.map((notes) => workThrough(database, notes, signal)),
    ))
      if (outcome.status === 'rejected') throw outcome.reason
  }
}
