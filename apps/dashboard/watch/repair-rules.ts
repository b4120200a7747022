import { hashKey } from '@tanstack/react-query'
import type {
  ExtractRules,
  FieldRule,
  Override,
  RuleSuggestion,
  Schedule,
  ScheduledJob,
} from '../../client/index.ts'
import { typedHost } from '../hosts/typed-host.ts'
import type { Tagged } from '../service/tagged.ts'

type Rules = Pick<ScheduledJob, 'extract' | 'overrides'>

export interface Repair {
  host: string
  field: string
  suggestion: RuleSuggestion
  /** The rules of the run whose pages the suggestion was checked on. */
  checked: Rules
}

/** What reads a field. A preset's field has no rule. */
export interface Reading {
  rule?: string | FieldRule
  each?: string
  preset?: string
}

export type Standing = 'applies' | 'applied' | 'edited'

function isSame(one: unknown, other: unknown): boolean {
  return hashKey([one]) === hashKey([other])
}

/** The index of the override that holds for the checked pages, or -1. An edit may have moved it since the run. */
function placeIn({ overrides = [] }: Rules, { host, suggestion, checked }: Repair): number {
  const include = checked.overrides?.[suggestion.override ?? -1]?.include
  return overrides.findIndex((one) => (one.host ?? host) === host && isSame(one.include, include))
}

export function readingIn(rules: Rules, repair: Repair): Reading {
  const own = rules.overrides?.[placeIn(rules, repair)]?.extract
  const { fields, each, preset } = {
    ...rules.extract,
    ...own,
    fields: { ...rules.extract?.fields, ...own?.fields },
  }
  return { rule: fields[repair.field], each, preset }
}

/** A repair is only for the rule that failed. Another rule is someone's later edit, or another schedule's. */
export function standingOf(job: Rules, repair: Repair): Standing {
  const [now, failed] = [readingIn(job, repair), readingIn(repair.checked, repair)]
  const { rule, each = failed.each } = repair.suggestion
  const spelled = typeof now.rule === 'string' ? { css: now.rule } : now.rule
  if (isSame(spelled, rule) && now.each === each) return 'applied'
  const isAsItWas = isSame(now.rule, failed.rule) && now.preset === failed.preset
  return isAsItWas && [failed.each, each].includes(now.each) ? 'applies' : 'edited'
}

export interface Scheduled {
  hosts: number
  schedules: Tagged<Schedule>[]
}

export interface Target {
  schedule: Tagged<Schedule>
  repair: Repair
  isOnlyHost: boolean
  /** For a series with several schedules. */
  isNamed: boolean
}

/** The schedules that start at the host, and the one whose run came to it. */
export function targetsOf(
  { hosts, schedules }: Scheduled,
  repair: Repair,
  warnedId: string | null,
): Target[] {
  return schedules.flatMap((schedule) => {
    const starts = new Set(schedule.job.urls.map(({ url }) => typedHost(url)))
    if (!starts.has(repair.host) && schedule.id !== warnedId) return []
    const isOnlyHost = hosts <= 1 && starts.size === 1 && starts.has(repair.host)
    return { schedule, repair, isOnlyHost, isNamed: schedules.length > 1 }
  })
}

function repaired(
  extract: ExtractRules | undefined,
  { field, suggestion: { rule, each } }: Repair,
): ExtractRules {
  return { ...extract, ...(each && { each }), fields: { ...extract?.fields, [field]: rule } }
}

/** The job with the suggested rule. Unless the host is its only one, the rule goes into an override for that host. */
export function withRepair<Job extends Rules>(job: Job, repair: Repair, isOnlyHost: boolean): Job {
  const { overrides = [] } = job
  const place = placeIn(job, repair)
  const old = overrides[place]
  if (!old && isOnlyHost) return { ...job, extract: repaired(job.extract, repair) }
  const own: Override = { ...old, host: repair.host, extract: repaired(old?.extract, repair) }
  // The first override that fits a URL applies. One that other hosts share stays, behind this host's copy of it.
  const changed = old ? overrides.toSpliced(place, old.host ? 1 : 0, own) : [...overrides, own]
  return { ...job, overrides: changed }
}
