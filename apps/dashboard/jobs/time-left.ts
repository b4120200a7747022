export interface Sighting {
  at: number
  done: number
}

const REMEMBERED_MS = 120_000
const ENOUGH_MS = 5000

/** Keeps the last two minutes, and one sample before them, which a slow job needs for a pace. */
export function withSighting(sightings: Sighting[], latest: Sighting): Sighting[] {
  if (sightings.at(-1)?.done === latest.done) return sightings
  const lastOld = sightings.findLastIndex(({ at }) => at < latest.at - REMEMBERED_MS)
  return [...sightings.slice(Math.max(lastOld, 0)), latest]
}

/** By the recent pace once there is one, since the average since the start includes any time spent paused. */
export function timeLeftMs(
  sightings: Sighting[],
  startedAt: number,
  pending: number,
  now: number,
): number | null {
  const [first, last] = [sightings[0], sightings.at(-1)]
  if (!first || !last || last.done === 0 || pending === 0) return null
  const from = last.at - first.at >= ENOUGH_MS ? first : { at: startedAt, done: 0 }
  if (now <= from.at || last.done <= from.done) return null
  return (pending * (now - from.at)) / (last.done - from.done)
}
