import { EPOCH } from './timeline.ts'
import { isClosedPath, type SeenRequest } from './web.ts'
import type { Spell } from './worker.ts'
import { SETTINGS, type World } from './world.ts'

/** A turn under way hears of a change within this long, if it can reach the database. */
const NOTICE_MS = 1000

export function describeRequest({
  start,
  end,
  worker,
  job,
  host,
  path,
  query,
  status,
  cookie,
  body,
}: SeenRequest) {
  const line = `${start - EPOCH}..${end - EPOCH} ${worker.name} ${job ?? '-'} ${host}${path}${query} ${status}`
  return [line, cookie, body].filter(Boolean).join(' ')
}

export function spellsOf({ worker }: SeenRequest, from: number, until: number): Spell[] {
  return worker.spells.filter((spell) => spell.from <= until && spell.until >= from)
}

/** Whether the sender must have known what was stored at `storedAt`. */
function hasHeard(seen: SeenRequest, storedAt: number) {
  if (storedAt < seen.leasedAt) return true
  const since = seen.start - NOTICE_MS
  return !seen.isDirect && storedAt < since && spellsOf(seen, since, seen.start).length === 0
}

/** A worker that is told to stop cannot wait for ever for the one write that stores a hold or a wall. */
function hasStoppedUnheard({ rejections }: World, { worker, end }: SeenRequest) {
  return (
    worker.isStopping &&
    rejections.some(({ statements, until }) => until > end && statements.test('SET blocked_at'))
  )
}

/** A hold or a wall binds from the answer on, unless the worker that got it could not tell the others. */
function isBoundBy(world: World, later: SeenRequest, refusal: SeenRequest) {
  const { recordedAt = Infinity } = refusal
  if (hasHeard(later, recordedAt)) return true
  const spells = spellsOf(refusal, refusal.start, Math.min(recordedAt, later.start))
  if (spells.length === 0) return !hasStoppedUnheard(world, refusal)
  // An outage silences all alike, and the worker reports as soon as it is over.
  const isOnlyOutage = spells.every(({ kind }) => kind === 'outage') && !refusal.worker.isStopping
  const isListening = spellsOf(later, later.leasedAt, later.start).length === 0 && !later.isDirect
  return isOnlyOutage && isListening
}

/** A frozen process cannot close its socket, so a site may go on answering it. It sends nothing more. */
function endOf(seen: SeenRequest) {
  const freeze = spellsOf(seen, seen.start, seen.end).find(({ kind }) => kind === 'frozen')
  return freeze ? Math.min(seen.end, Math.max(freeze.from, seen.start + 1000)) : seen.end
}

function pauseBefore({ web, jobs }: World, seen: SeenRequest) {
  const crawlDelayMs = web.sites.find(({ host }) => host === seen.host)!.crawlDelayMs
  const jobMs = jobs.find(({ name }) => name === seen.job)?.request.delayMs ?? 0
  return Math.max(SETTINGS.minDelayMs, jobMs, seen.path.startsWith('/robots') ? 0 : crawlDelayMs)
}

/** A change of lane holds for the leases taken after it. */
function shareLane({ sharedLane }: World, earlier: SeenRequest, later: SeenRequest) {
  const leasedAt = Math.min(earlier.leasedAt, later.leasedAt)
  return [earlier, later].every(({ host }) =>
    sharedLane.some((time) => time.host === host && time.from < leasedAt && time.until > later.start),
  )
}

function* faultsBetween(world: World, earlier: SeenRequest, later: SeenRequest) {
  const isSameHost = earlier.host === later.host
  if (!isSameHost && !shareLane(world, earlier, later)) return
  const gap = later.start - endOf(earlier)
  if (gap < 0) yield 'overlap'
  else if (gap < pauseBefore(world, later)) yield 'short pause'
  const isHeld = earlier.retryAfterMs > 0 && gap < earlier.retryAfterMs
  if (isHeld && isBoundBy(world, later, earlier)) yield 'hold broken'
  if (isSameHost && earlier.isWall && isBoundBy(world, later, earlier)) yield 'request after a wall'
}

function* faultsOf({ jobs }: World, seen: SeenRequest) {
  if (isClosedPath(seen.path)) yield 'robots.txt disobeyed'
  const halts = jobs.find(({ name }) => name === seen.job)?.halts ?? []
  if (halts.some(({ from, until }) => seen.start < until && hasHeard(seen, from)))
    yield 'request of a paused or cancelled job'
}

/** The promises as the sites would judge them. */
export function* siteFaults(world: World) {
  const { log } = world.web
  for (const [index, seen] of log.entries()) {
    for (const fault of faultsOf(world, seen)) yield `${fault}: ${describeRequest(seen)}`
    for (const earlier of log.slice(0, index)) {
      for (const fault of faultsBetween(world, earlier, seen))
        yield `${fault}: ${describeRequest(seen)} after ${describeRequest(earlier)}`
    }
  }
}
