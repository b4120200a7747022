import type { Wait } from '../politeness/pace.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { BodyFacts, PackedBody } from '../reading/reading.ts'
import type { CacheEntry, CacheKey } from '../store/bodies/cache-entries.ts'
import type { InMs, Row } from '../store/db/models.ts'
import type { SiteFile } from '../store/hosts/site-files.ts'
import type { Basis } from './change.ts'
import type { HostNotes } from './host-notes.ts'
import type { HostMemory, Wall } from './host-state.ts'
import type { FailureCode, Reason, SkipCode } from './outcomes.ts'
import type { RequestIdentity } from './request.ts'
import type { NewTask, Task } from './task.ts'

export type RequestLogEntry = Omit<InMs<Row<'Request'>>, 'jobId' | 'host'>

/** A request that was sent, and the host's state after it. It is stored even when its result is not. */
export interface SentRequest {
  logEntry: RequestLogEntry
  memory: HostMemory
  pause: Wait
}

export interface NewSnapshot {
  request: RequestIdentity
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
  /** The final outcome of the task's own page. */
  | PageEnding
  /** The final outcome of the task's own sitemap. `trouble` is set if pages may have been missed. */
  | { kind: 'sitemap_read'; entries: number | null; problem: string | null; trouble: Reason | null }
  | { kind: 'add_task'; task: NewTask }
  | { kind: 'add_pages'; urls: FoundUrl[]; depth: number; scope: string[] }
  | { kind: 'add_sitemaps'; urls: string[]; scope: string[]; home: string }
  | { kind: 'save_site_file'; file: SiteFile }
  | { kind: 'save_cache_entry'; entry: CacheEntry }
  | { kind: 'delete_cache_entry'; key: CacheKey }
  | { kind: 'abandon'; filter: TaskFilter; reason: Reason<SkipCode> }
  /** Changes to a task that stays in its queue. */
  | { kind: 'mark_task'; task: Task }

/** A job's progress at one host. */
export type HostProgress = Pick<
  InMs<Row<'JobHost'>>,
  'lastRequestAt' | 'lastPageAt' | 'busyUntil' | 'failuresInRow'
>

/** All that is written for one task or one direct fetch. Its effects are stored whole or not at all. */
export interface TaskCommit {
  /** Null for a preflight, which stores only its log entries and site files. */
  jobId: string | null
  host: string
  /** The lease under which the work was done; null where deleting `consumes` is enough to prevent a second commit. */
  fence: number | null
  at: number
  consumes: Task | null
  effects: Effect[]
  sent?: SentRequest
  /** A wall that the job met. The host has been blocked already. */
  wall?: Wall
  progress?: Partial<HostProgress>
  notes?: HostNotes
}

export function effectsOf<Kind extends Effect['kind']>(
  commits: { effects: Effect[] }[],
  kind: Kind,
): Extract<Effect, { kind: Kind }>[] {
  return commits.flatMap(({ effects }) =>
    effects.filter((effect): effect is Extract<Effect, { kind: Kind }> => effect.kind === kind),
  )
}

export function endsPage(effect: Effect): effect is PageEnding {
  return ['fetched', 'reextracted', 'skipped', 'failed'].includes(effect.kind)
}
