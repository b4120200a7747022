import type { Store } from '../../core/store/store.ts'
import { sweepLanes } from '../../core/store/hosts/leases.ts'
import { WAKE_AHEAD_MS } from '../scheduling/lease-keeper.ts'

const LANES_PER_SWEEP = 2000
const WAKE_AGAIN_MS = 1000
/** While turns are waiting for a worker, a lane that was woken is most likely among them. */
const WAKE_AGAIN_WHEN_BUSY_MS = 60_000

/** Wakes each lane that is about to be due and has no live lease. This makes lost wake-ups harmless. */
export async function sweep({ database, queue, clock }: Store): Promise<void> {
  const isBusy = (await queue.waiting()) > 0
  const now = clock.now()
  const wokenBefore = now - (isBusy ? WAKE_AGAIN_WHEN_BUSY_MS : WAKE_AGAIN_MS)
  await queue.wake(
    await sweepLanes(database, { now, dueBefore: now + WAKE_AHEAD_MS, wokenBefore }, LANES_PER_SWEEP),
  )
}
