import { Info, type Zone } from 'luxon'
import type { CrawlWindow } from './policy.ts'

const MINUTE_MS = 60_000
const DAY_MS = 24 * 60 * MINUTE_MS

function withinDay(ms: number): number {
  return ((ms % DAY_MS) + DAY_MS) % DAY_MS
}

function timeOfDay(text: string): number {
  const [, hours, minutes] = /^([01]?\d|2[0-4]):([0-5]\d)$/.exec(text.trim()) ?? []
  if (hours === undefined) throw new RangeError(`A window's times are written as HH:MM, not "${text}".`)
  return withinDay((Number(hours) * 60 + Number(minutes)) * MINUTE_MS)
}

/** The first instant after `before` with another offset, given that `after` has one. */
function clockChange(zone: Zone, before: number, after: number): number {
  const offset = zone.offset(before)
  let low = Math.floor(before)
  let high = Math.ceil(after)
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2)
    if (zone.offset(middle) === offset) low = middle
    else high = middle
  }
  return high
}

/**
 * The first instant, from `now` on, at which the site's clocks show a time from `from` up to but not
 * including `to`. Equal times mean the whole day.
 */
export function nextOpening(window: CrawlWindow, now: number): number {
  const zone = Info.normalizeZone(window.timezone ?? 'UTC')
  if (!zone.isValid) throw new RangeError(`"${window.timezone}" is not a time zone.`)
  const from = timeOfDay(window.from)
  const length = withinDay(timeOfDay(window.to) - from) || DAY_MS

  let time = now
  for (;;) {
    const offset = zone.offset(time)
    const sinceOpening = withinDay(time + offset * MINUTE_MS - from)
    if (sinceOpening < length) return time
    const opening = time + DAY_MS - sinceOpening
    if (zone.offset(opening) === offset) return opening
    // The clocks may jump into the window, or over it: look again from there.
    time = clockChange(zone, time, opening)
  }
}

/** When a window that is open at `now` closes. One that lasts the whole day never does. */
export function nextClosing(window: CrawlWindow, now: number): number {
  if (timeOfDay(window.from) === timeOfDay(window.to)) return Infinity
  return nextOpening({ ...window, from: window.to, to: window.from }, now)
}
