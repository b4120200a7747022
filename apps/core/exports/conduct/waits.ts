import type { Row } from '../../store/db/models.ts'
import type { LogEntry } from '../../store/queries/packed-entries.ts'

/** The log's times come from several machines' readings of the database's clock. */
export const TOLERANCE_MS = 2

export const TIMING_KINDS = ['overlap', 'pause', 'hold', 'spacing'] as const

export interface Fault {
  kind: (typeof TIMING_KINDS)[number]
  message: string
}

/** The time from the end of a request to the start of the next in its lane. It is filled in when that one is met. */
export interface Gap {
  ms?: number
}

/** A time, and the host whose request it comes from. */
interface Mark {
  at: number
  host: string
}

/** What earlier requests, of any job, require of the next. */
interface Past {
  end: Mark
  hold: Mark
  gap: Gap | null
}

interface HostPast extends Past {
  name: string
  /** The lane whose past this host keeps up to date. */
  lane: LanePast | null
  /** The end of the last page of each job that spaces its pages, and when its next may begin. */
  pages: Map<string | null, { end: number; next: number }>
}

/** The pasts of a lane's hosts taken together, so that a request need not look at each. */
interface LanePast extends Past {
  key: string
  members: HostPast[]
}

export interface Waits {
  /** Judges a request by those before it, at the hosts that its lane had then. `pauseMs` is null for the first. */
  check(entry: LogEntry, lane: Row<'SharedLane'> | undefined): { faults: Fault[]; pauseMs: number | null }
  /** Takes in every request, in order of start, after any `check` of it. */
  note(entry: LogEntry, gap?: Gap): void
}

const NEVER: Mark = { at: -Infinity, host: '' }

export function tenths(ms: number): number {
  return Math.round(ms * 10) / 10
}

function later(one: Mark, other: Mark): Mark {
  return other.at > one.at ? other : one
}

/** A hold and the last response belong to a host, so they go with it when it joins a lane or leaves it. */
function joined(key: string, members: HostPast[]): LanePast {
  const lane: LanePast = { key, members, end: NEVER, hold: NEVER, gap: null }
  for (const member of members) {
    for (const former of member.lane?.members ?? []) former.lane = null
    member.lane = lane
    lane.end = later(lane.end, member.end)
    lane.hold = later(lane.hold, member.hold)
  }
  return lane
}

function faultsOf(entry: LogEntry, { end, hold }: Past, host: HostPast): Fault[] {
  const start = entry.start + TOLERANCE_MS
  const faults: Fault[] = []
  const add = (kind: Fault['kind'], what: string, cause: string = host.name): void => {
    const shared = cause === host.name ? '' : ` That was at ${cause}, which shared its lane.`
    faults.push({ kind, message: `It began ${what}.${shared}` })
  }
  const pause = tenths(entry.start - end.at)
  if (start < end.at) add('overlap', `${-pause} ms before the previous request had ended`, end.host)
  else if (start < end.at + entry.common.requiredMs)
    add('pause', `after a pause of ${pause} ms, where ${entry.common.requiredMs} ms were required`, end.host)
  if (start < hold.at) add('hold', `${tenths(hold.at - entry.start)} ms before the end of a hold`, hold.host)
  const page = entry.common.spacingMs === null ? undefined : host.pages.get(entry.common.jobId)
  if (page && start < page.next) {
    const gap = tenths(entry.start - page.end)
    add('spacing', `${gap} ms after the job's last page, which asks for ${entry.common.spacingMs} ms`)
  }
  return faults
}

function closeGap(past: Past, start: number): void {
  if (past.gap) past.gap.ms ??= tenths(Math.max(0, start - past.end.at))
  past.gap = null
}

function notePage(
  { pages }: HostPast,
  { common: { jobId }, start }: LogEntry,
  end: number,
  spacingMs: number,
): void {
  for (const [job, { next }] of pages) if (next < start) pages.delete(job)
  pages.set(jobId, { end, next: end + spacingMs })
}

/**
 * Pauses are worked out from starts and durations, never taken from what a worker said that it had waited,
 * so a worker's mistake shows.
 */
export function createWaits(): Waits {
  const pasts = new Map<string, HostPast>()
  const pastOf = (name: string): HostPast => {
    let past = pasts.get(name)
    if (!past)
      pasts.set(name, (past = { name, end: NEVER, hold: NEVER, gap: null, lane: null, pages: new Map() }))
    return past
  }

  return {
    check(entry, lane) {
      const host = pastOf(entry.common.host)
      let past: Past = host
      if (lane) past = host.lane?.key === lane.key ? host.lane : joined(lane.key, lane.hosts.map(pastOf))
      const pauseMs = past.end === NEVER ? null : tenths(entry.start - past.end.at)
      return { faults: faultsOf(entry, past, host), pauseMs }
    },
    note(entry, gap) {
      const host = pastOf(entry.common.host)
      const end = { at: entry.start + entry.durationMs, host: host.name }
      const hold = entry.common.holdMs ? { at: end.at + entry.common.holdMs, host: host.name } : NEVER
      for (const past of host.lane ? [host.lane, host] : [host]) {
        if (past === host || host.lane?.key === entry.common.laneKey) {
          closeGap(past, entry.start)
          past.gap = gap ?? null
        }
        past.end = later(past.end, end)
        past.hold = later(past.hold, hold)
      }
      if (entry.common.spacingMs !== null) notePage(host, entry, end.at, entry.common.spacingMs)
    },
  }
}
