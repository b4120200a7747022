import type { Strain, WaitReason } from '../politeness/pace.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { BodyFacts, PackedBody } from '../reading/reading.ts'
import type { CacheEntry } from '../store/bodies/cache-entries.ts'
import type { SiteFile } from '../store/hosts/site-files.ts'
import type { Basis } from './change.ts'
import type { HostNotes } from './host-notes.ts'
import type { FailureCode, Reason, SkipCode } from './outcomes.ts'
import type { NewTask, Task, TaskKind } from './task.ts'

export type RequestKind = Exclude<TaskKind, 'reextract'> | 'resource'

/** A row of the request log; the schema describes each field. */
export interface LoggedRequest {
  id: string
  kind: RequestKind
  url: string
  userAgent: string
  startedAt: number
  durationMs: number
  httpStatus: number | null
  error: string | null
  bytes: number
  savedBytes: number | null
  waitedMs: number | null
  waitReason: WaitReason
  requiredMs: number
  spacingMs: number | null
  holdMs: number | null
  robotsId: string | null
}

/** What a lane remembers of a host between turns. Stored, so every key is optional. */
export interface HostMemory {
  strain?: Strain
  /** The longest Crawl-delay among the host's origins. */
  crawlDelay?: { ms: number; origin: string; until: number }
  /** Pages in a row that were refused with 403. */
  refusals?: number
  lastServedUrl?: string
}

export interface Wall {
  url: string
  httpStatus: number | null
  evidence: string
}

/** A request that was sent, and what it taught us of the host. It is kept even when its result is not. */
export interface Contact {
  /** Only a time where a wall came to light in the browser, since that page's request is logged already. */
  request: LoggedRequest | Pick<LoggedRequest, 'startedAt' | 'durationMs'>
  hold: { until: number; reason: WaitReason } | null
  wall: Wall | null
  memory: HostMemory
  pause: { ms: number; reason: WaitReason }
}

export interface NewSnapshot {
  url: string
  variant: string
  facts: BodyFacts
  /** Null when the body is stored already. */
  packed: PackedBody | null
}

export interface FoundUrl {
  url: string
  /** Why it gets no request, where robots.txt is known to close it. */
  closed: Reason<SkipCode> | null
}

/** Which of a job's waiting tasks to give up. With no key, all of them. */
export interface TaskFilter {
  host?: string
  origin?: string
  /** Only the sitemaps that have this `home`. */
  sitemapsOf?: string
}

export type PageEnding =
  | {
      kind: 'fetched'
      httpStatus: number
      records: FieldRecord[] | null
      basis: Basis
      snapshot: NewSnapshot | null
    }
  | { kind: 'reextracted'; records: FieldRecord[] | null; snapshotId: string }
  | { kind: 'skipped'; reason: Reason<SkipCode>; httpStatus: number | null }
  | { kind: 'failed'; reason: Reason<FailureCode>; httpStatus: number | null }

export type Effect =
  /** The end of the step's own page. */
  | PageEnding
  /** The end of the step's own sitemap. `trouble` is set where pages may have been missed. */
  | { kind: 'sitemap_read'; entries: number | null; problem: string | null; trouble: Reason | null }
  | { kind: 'add_task'; task: NewTask }
  | { kind: 'add_pages'; urls: FoundUrl[]; depth: number; scope: string[] }
  | { kind: 'add_sitemaps'; urls: string[]; scope: string[]; home: string }
  | { kind: 'keep_site_file'; file: SiteFile }
  | { kind: 'save_cache_entry'; copy: CacheEntry }
  | { kind: 'delete_cache_entry'; url: string; variant: string }
  | { kind: 'abandon'; filter: TaskFilter; reason: Reason<SkipCode> }
  /** Notes on a task that stays where it is. */
  | { kind: 'mark_task'; task: Task }

/** Where a job stands with a host. */
export interface HostProgress {
  lastRequestAt: number | null
  lastPageAt: number | null
  busyUntil: number | null
  failuresInRow: number
}

/** All that follows from one move of a turn. It commits whole or not at all. */
export interface Step {
  /** Null for a preflight, which leaves nothing but its contacts and site files. */
  jobId: string | null
  host: string
  /** The lease under which the step was taken; null where deleting `consumes` is guard enough. */
  fence: number | null
  at: number
  consumes: Task | null
  effects: Effect[]
  contact?: Contact
  standing?: Partial<HostProgress>
  notes?: HostNotes
}

export function effectsOf<Kind extends Effect['kind']>(
  steps: { effects: Effect[] }[],
  kind: Kind,
): Extract<Effect, { kind: Kind }>[] {
  return steps.flatMap((step) =>
    step.effects.filter((effect): effect is Extract<Effect, { kind: Kind }> => effect.kind === kind),
  )
}

export function endsPage(effect: Effect): effect is PageEnding {
  return ['fetched', 'reextracted', 'skipped', 'failed'].includes(effect.kind)
}
