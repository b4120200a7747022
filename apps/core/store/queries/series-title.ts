import { hostOf } from '../../host-name.ts'
import { figure } from '../../words.ts'
import { BY_ID } from './listing.ts'

interface Named {
  series: string
  hosts: number
  firstHost: string | null
  lastRun: { name: string | null; scheduleId: string | null } | null
  schedules: { name: string | null }[]
  /** Of its first schedule. */
  firstUrl?: string
}

function sitesOf({ hosts, firstHost, firstUrl = '' }: Named): string | null {
  const host = URL.canParse(firstUrl) ? hostOf(firstUrl) : firstHost
  return host && hosts > 1 ? `${host} and ${figure(hosts - 1)} more` : host
}

/** A series cannot be renamed, but its schedule can. One that was given no name has an id, which tells a person nothing. */
export function titleOf(named: Named): string {
  const { series, schedules, lastRun } = named
  const [only] = schedules.length === 1 ? schedules : []
  const ofDeleted = schedules.length === 0 && lastRun?.scheduleId ? lastRun.name : null
  return only?.name ?? ofDeleted ?? (BY_ID.test(series) ? sitesOf(named) : null) ?? series
}
