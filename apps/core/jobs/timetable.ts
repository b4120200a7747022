import { CronExpressionParser } from 'cron-parser'
import { IANAZone } from 'luxon'
import { misleadingZone } from '../misleading-zones.ts'
import { foreignCron } from './foreign-cron.ts'

export interface Timetable {
  cron: string | null
  timezone: string
  everySeconds: number | null
}

const DAY_MS = 86_400_000

/** Cron on a clock that never changes: local times, written as if they were UTC. */
function nextLocalSlot(cron: string, local: number): number {
  // A fixed seed, so that an `H` means the same minute in every process.
  return CronExpressionParser.parse(cron, { currentDate: local, tz: 'UTC', hashSeed: cron }).next().getTime()
}

/** The first instant at which the zone's clocks show `local`. A skipped time is moved later by the skip's length. */
function instantOf(local: number, zone: IANAZone): number {
  const instants = [local - DAY_MS, local + DAY_MS].map((near) => local - zone.offset(near) * 60_000)
  const shown = instants.filter((instant) => instant + zone.offset(instant) * 60_000 === local)
  return shown.length > 0 ? Math.min(...shown) : Math.max(...instants)
}

/** Each local time runs once: an hour that the clocks repeat is not run again, and one that they skip runs late. */
function nextCronSlot(cron: string, timezone: string, after: number): number {
  const zone = IANAZone.create(timezone)
  // Just after a skipped hour, its runs are still to come, although the clocks are past their times.
  let local = after + Math.min(zone.offset(after), zone.offset(after - DAY_MS)) * 60_000
  for (;;) {
    local = nextLocalSlot(cron, local)
    const instant = instantOf(local, zone)
    if (instant > after) return instant
  }
}

/** The first run time after `after`. An interval counts from `lastSlot`, however late that run started. */
export function nextSlot(timetable: Timetable, after: number, lastSlot: number = after): number {
  const { cron, timezone, everySeconds } = timetable
  if (cron !== null) return nextCronSlot(cron, timezone, Math.floor(after))
  const everyMs = (everySeconds ?? 1) * 1000
  return Math.round(lastSlot + (Math.floor((after - lastSlot) / everyMs) + 1) * everyMs)
}

/**
 * A sentence that names the field at fault, or null. A cron or a zone that is easily misread is still taken
 * where the `stored` timetable already runs by it, so that such a schedule can be edited.
 */
export function timetableProblem(
  { cron, timezone, everySeconds }: Timetable,
  now: number,
  stored?: Timetable,
): string | null {
  if ((cron === null) === (everySeconds === null)) return 'Give either cron or everySeconds, and not both.'
  if (!IANAZone.isValidZone(timezone)) {
    return `timezone: "${timezone}" is not a time zone. Give an IANA name, such as Europe/Madrid or UTC.`
  }
  if (cron === null) return null
  const zoneProblem = stored?.cron && stored.timezone === timezone ? null : misleadingZone(timezone)
  if (zoneProblem) return `timezone: ${zoneProblem}`
  const cronProblem = stored?.cron?.trim() === cron.trim() ? null : foreignCron(cron)
  if (cronProblem) return `cron: ${cronProblem}`
  const advice = 'Give minute, hour, day, month and weekday, such as "30 2 * * *" for 02:30 every day.'
  // The parser would fill missing fields in, and run "30 2" at times that nobody meant.
  if (!cron.trim().startsWith('@') && cron.trim().split(/\s+/).length < 5)
    return `cron: it has too few fields. ${advice}`
  try {
    nextCronSlot(cron, timezone, Math.floor(now))
    return null
  } catch (error) {
    return `cron: ${error instanceof Error ? error.message : 'it cannot be read'}. ${advice}`
  }
}
