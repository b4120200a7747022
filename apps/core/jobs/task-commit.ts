import type { Wait } from '../politeness/pace.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { BodyFacts, PackedBody } from '../reading/reading.ts'
import type { RecordWrites } from '../records/working-set.ts'
import type { CacheEntry, CacheKey } from '../store/bodies/cache-entries.ts'
import type { InMs, Row } from '../store/db/models.ts'
import type { SiteFile } from '../store/hosts/site-files.ts'
import type { Basis, Difference, PackedObservation } from './change.ts'
import type { FieldTallies } from './health.ts'
import type { HostNotes } from './host-notes.ts'
import type { HostMemory, Wall } from './host-state.ts'
import type { Change, FailureCode, LeftReason, PageWarning, Reason, SkipCode } from './outcomes.ts'
import type { PagingEnd } from './paging.ts'
import type { RequestIdentity, RequestState } from './request.ts'
import type { NewTask, Task } from './task.ts'

/** The columns that are known when the answer has come. The commit works the others out. */
export type RequestLogEntry = Omit<
  InMs<Row<'Request'>>,
  | 'jobId'
  | 'host'
  | 'laneKey'
  | 'removed'
  | 'isRendered'
  | 'sourceHost'
  | 'sourceKey'
  | 'startHost'
  | 'startKey'
  | 'isErased'
>

/** The `error` of an entry for the request that was next when a lease ran out. It may never have been sent. */
export const POSSIBLY_SENT = 'possibly_sent'

/** A request that was sent, and the host's state after it. It is stored even when its result is not. */
export interface SentRequest {
  logEntry: RequestLogEntry
  memory: HostMemory
  pause: Wait
  /** The lane as it was leased. */
  lane?: Omit<Row<'SharedLane'>, 'key'>
  /** The URL first asked for, if that led here. */
  source?: string
  /** For a further page or a later step: the URL of its start entry. */
  startUrl?: string
  /** An erasure came while it was under way, so its URL is not logged. */
  isErased?: boolean
}

/** How a snapshot's page was last answered, which a job needs to read it in place of a request. Stored. */
export interface LastAnswer extends Pick<BodyFacts, 'headers' | 'redaction'> {
  status: number
  /** A key of the options with which it was rendered. */
  renderKey?: string
  /** The key of the URL that redirected to it. */
  sourceKey?: string
}

export interface NewSnapshot {
  request: RequestIdentity
  variant: string
  facts: BodyFacts
  /** Null when the body is stored already. */
  packed: PackedBody | null
  /** Null where it may not stand in for a request. */
  lastAnswer: LastAnswer | null
  /** Set where the page was read from this very snapshot, which is then left as it is. */
  id?: string
}

export interface FoundUrl extends Pick<RequestState, 'growth' | 'sentUrl'> {
  url: string
  /** Why it gets no request, where robots.txt is known to close it. */
  closed: Reason<SkipCode> | null
  carried?: FieldRecord
  /** For a link on a search's results: a digest of its row, and its key if the job has the URL with another. */
  row?: { label: string; pageKey: string }
}

/** Where a listing stopped. */
export interface ListingEnd {
  /** The URL and the key of its start entry. */
  url: string
  entry: string
  lastPage: number
  end: PagingEnd
  items: number
  /** The items are records with a key, so one that came twice can be told. */
  hasKey: boolean
  /** The site's own count. */
  total: number | null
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
      /** The page as the baseline's version of the redaction leaves it, where that differs. It is never stored. */
      twin?: PackedObservation
      canonical: string | null
      snapshot: NewSnapshot | null
      /** For a page that was read from a snapshot, with no request: when that was fetched. */
      storedAt?: number
      /** About this fetch. Those about its series are the finding's. */
      warnings: PageWarning[]
    }
  | {
      kind: 'reextracted'
      records: FieldRecord[] | null
      snapshotId: string
      warnings: PageWarning[]
      tallies: FieldTallies
    }
  | { kind: 'skipped'; reason: Reason<SkipCode>; httpStatus: number | null }
  | { kind: 'failed'; reason: Reason<FailureCode>; httpStatus: number | null }

export type Effect =
  /** The final outcome of the task's own page. */
  | PageEnding
  /** The final outcome of the task's own sitemap. `trouble` is set if pages may have been missed. */
  | { kind: 'sitemap_read'; entries: number | null; problem: string | null; trouble: Reason | null }
  | { kind: 'add_task'; task: NewTask }
  /** `state` is what the task of each starts with. */
  | { kind: 'add_pages'; urls: FoundUrl[]; state: RequestState & { depth: number } }
  | { kind: 'leave_links'; links: { url: string; reason: LeftReason }[] }
  /** The next page of a listing. `ifCapped` is its end if there is no room for that. */
  | { kind: 'add_next_page'; request: Pick<NewTask, 'url' | 'state'>; ifCapped: ListingEnd }
  | ({ kind: 'end_listing' } & ListingEnd)
  /** The task's page lay past the end of its listing, and gets no row. */
  | { kind: 'drop_page' }
  | { kind: 'take_up_inputs'; origin: string }
  /** Links that the job wants, but that lie beyond its maxDepth. */
  | { kind: 'too_deep'; urls: string[] }
  | ({ kind: 'add_sitemaps'; urls: string[]; scope: string[]; home: string } & Pick<
      RequestState,
      'entry' | 'lineage'
    >)
  | { kind: 'save_site_file'; file: SiteFile }
  | { kind: 'save_cache_entry'; entry: CacheEntry }
  | { kind: 'delete_cache_entry'; key: CacheKey }
  | { kind: 'abandon'; filter: TaskFilter; reason: Reason<SkipCode> }
  /** Changes to a task that stays in its queue. */
  | { kind: 'mark_task'; task: Task }

/** A job's progress at one host. */
export type HostProgress = Pick<
  InMs<Row<'JobHost'>>,
  'lastRequestAt' | 'lastPageAt' | 'busyUntil' | 'failuresInRow' | 'session'
>

/** What a page means for its series. It is worked out before the commit, which only writes it. */
export interface Finding {
  /** It counts only if this row is still at this revision. */
  seriesHost: Pick<Row<'SeriesHost'>, 'id' | 'series' | 'host' | 'headers' | 'revision'>
  change: Change | null
  diff: Difference[]
  /** The change has not been announced before. */
  isNews: boolean
  warnings: PageWarning[]
  /** The page version to write. Only a new one has `records`, as JSON text. */
  version?: Omit<InMs<Row<'PageVersion'>>, 'key' | 'series' | 'url' | 'host' | 'finalHost' | 'records'> & {
    records?: string
  }
  /** The version has the page's records in another order, so the page must keep its own. */
  isReordered?: boolean
  /** Left out where the page was not seen as itself. `metaKey` names the job's page that has its meta. */
  page?: Pick<Row<'SeriesPage'>, 'entryKey' | 'reach' | 'rules' | 'digest'> & { metaKey: string | null }
  writes?: RecordWrites | null
  tallies?: FieldTallies
}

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
  /** When the page was asked for, where that was not in this commit: it was rendered, or read from a snapshot. */
  askedAt?: number
  /** A wall that the job met. The host has been blocked already, and the job's webhook told. */
  wall?: Wall
  progress?: Partial<HostProgress>
  notes?: HostNotes
  finding?: Finding
}

export function effectsOf<Kind extends Effect['kind']>(
  commits: { effects: Effect[] }[],
  kind: Kind,
): Extract<Effect, { kind: Kind }>[] {
  const isWanted = (effect: Effect): effect is Extract<Effect, { kind: Kind }> => effect.kind === kind
  const found = []
  // A commit calls this a dozen times for each page, and flatMap takes ten times as long.
  for (const { effects } of commits) for (const effect of effects) if (isWanted(effect)) found.push(effect)
  return found
}

export function endsPage(effect: Effect): effect is PageEnding {
  return ['fetched', 'reextracted', 'skipped', 'failed'].includes(effect.kind)
}
