import type { Destination } from '../../alerts/channel.ts'
import type { Basis } from '../../jobs/change.ts'
import type { FieldTallies, HealthWarning, HealthyTallies } from '../../jobs/health.ts'
import type { HostFindings, HostNotes } from '../../jobs/host-notes.ts'
import type { HostMemory, Wall } from '../../jobs/host-state.ts'
import type {
  Change,
  DeliveryStatus,
  JobStatus,
  LeftReason,
  Outcome,
  PageWarning,
  Reason,
  RunOutcome,
} from '../../jobs/outcomes.ts'
import type { PagingEnd } from '../../jobs/paging.ts'
import type {
  Lineage,
  RequestKind,
  RequestState,
  Session,
  SiteFileKind,
  CrawlRequest,
} from '../../jobs/request.ts'
import type { JobInput, JobKind, JobSpec, StartUrl } from '../../jobs/spec.ts'
import type { Trouble } from '../../jobs/verdict.ts'
import type { LastAnswer } from '../../jobs/task-commit.ts'
import type { Attempt, DeliveryType } from '../../outbox/delivery.ts'
import type { LatencyState } from '../../politeness/latency.ts'
import type { WaitReason } from '../../politeness/pace.ts'
import type { HostPolicy } from '../../politeness/policy.ts'
import type { FieldRecord, FieldValue } from '../../reading/extract/rules.ts'
import type { Pager } from '../../reading/navigation/navigation.ts'
import type { BodyFacts, PackedBody, Reading, RedactionCounts } from '../../reading/reading.ts'
import type { Sitemap } from '../../reading/sitemap/sitemap.ts'
import type { ChangeKind, FieldChange, RecordCounts, RecordState } from '../../records/record.ts'
import type { RecordRules } from '../../records/sighting.ts'
import type { Prisma } from './generated/client.ts'

/** What the JSON columns and the columns of codes hold. Prisma knows them only as JSON and text. */
interface Columns {
  Job: {
    kind: JobKind
    status: JobStatus
    reason: Reason<string> | null
    spec: JobSpec
    health: FieldTallies
    records: Partial<RecordCounts>
    linksLeft: Partial<Record<LeftReason, number>>
    warnings: HealthWarning[] | null
  }
  JobHost: {
    trouble: Trouble | null
    notes: HostNotes
    findings: HostFindings
    gap: Reason<string> | null
    session: Session | null
  }
  JobEntry: { entry: StartUrl }
  JobSitemap: { state: RequestState | null }
  LeftLink: { reason: LeftReason }
  Page: {
    meta: unknown
    outcome: Outcome
    change: Change | null
    warnings: PageWarning[] | null
    lineage: Lineage | null
    pagingEnd: PagingEnd | null
  }
  Host: {
    policy: HostPolicy
    holdReason: WaitReason | null
    memory: HostMemory
    latency: LatencyState | null
    pauseReason: WaitReason | null
    wall: Wall | null
  }
  SiteFile: { kind: SiteFileKind; verdict: 'rules' | 'absent' | 'forbidden' }
  Request: {
    kind: RequestKind
    method: CrawlRequest['method']
    posted: string[] | null
    waitReason: WaitReason
    removed: Partial<RedactionCounts> | null
    scrapeUse: Pick<JobSpec, 'purpose' | 'personalData' | 'legalBasis'> | null
  }
  DeletedJob: Pick<JobSpec, 'purpose' | 'personalData'>
  LogCut: { cause: 'upgrade' | 'retention' }
  Body: PackedBody
  Snapshot: { headers: Record<string, string>; lastAnswer: LastAnswer | null }
  CacheEntry: {
    body: BodyFacts
    readings: { pages?: Record<string, Reading & { pager?: Pager }>; sitemap?: Sitemap }
  }
  PageVersion: { records: FieldRecord[]; basis: Basis }
  SeriesHost: { headers: JobSpec['headers']; healthy: HealthyTallies; warnings: HealthWarning[] }
  SeriesPage: { meta: unknown; rules: RecordRules }
  Series: { fields: string[]; indexedFields: string[] }
  SeriesRecord: { key: FieldValue; fields: FieldRecord; state: RecordState }
  RecordVersion: {
    state: RecordState
    kind: ChangeKind | null
    fields: FieldRecord
    diff: FieldChange[] | null
  }
  Schedule: { job: Pick<JobInput, 'name' | 'urls' | 'spec'>; droppedUrls: string[] | null }
  ScheduleRun: { outcome: RunOutcome }
  Channel: { destination: Destination; lastAttempt: Attempt | null }
  Delivery: {
    type: DeliveryType
    payload: unknown
    status: DeliveryStatus
    attempts: Attempt[]
  }
}

type Model = Prisma.ModelName
type Generated<Name extends Model> = Prisma.TypeMap['model'][Name]['payload']['scalars']
type Narrowed<Name extends Model> = Name extends keyof Columns ? Columns[Name] : unknown

/** A row of a Prisma model. Raw queries take their row types from here, so a schema change breaks the build. */
export type Row<Name extends Model> = Omit<Generated<Name>, keyof Narrowed<Name>> & Narrowed<Name>

/** The same with times in milliseconds since 1970, as the per-page queries read and write them. */
export type InMs<Fields> = {
  [Key in keyof Fields]: Fields[Key] extends Date | null ? Exclude<Fields[Key], Date> | number : Fields[Key]
}

/** Gives what Prisma read from a model the types of `Columns`. It changes no value. */
export function typed<Name extends Model, Found extends Partial<Generated<Name>>>(
  _model: Name,
  found: Found,
): Omit<Found, keyof Narrowed<Name>> & Pick<Narrowed<Name>, keyof Found & keyof Narrowed<Name>> {
  return found as never
}
