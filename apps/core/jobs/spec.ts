import type { Alert } from '../alerts/alert.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'
import type { FormValue, Paginate, Step } from '../reading/navigation/navigation.ts'
import type { FollowRule } from '../reading/reading.ts'

export const MAX_URLS = 100_000
export const MAX_COMBINATIONS = 10_000_000
export const JOB_KINDS = ['crawl', 'retry', 'reextract'] as const
export const PURPOSES = ['analysis', 'search', 'ai-input', 'ai-train'] as const
export const SCOPES = ['host', 'domain'] as const
export const PERSONAL_DATA_POLICIES = ['redact', 'keep'] as const
export const WEBHOOK_TYPES = ['job.finished', 'page.changed', 'host.blocked'] as const

export type JobKind = (typeof JOB_KINDS)[number]
export type Purpose = (typeof PURPOSES)[number]
export type WebhookType = (typeof WEBHOOK_TYPES)[number]

export interface RenderOptions {
  waitFor?: string
  /** Patterns of the paths that a page's scripts may POST to, on its own site. */
  allowPost?: string[]
  /** How often to scroll to the end. */
  scroll?: number
}

/** The options that may differ from site to site. */
export interface SiteOptions {
  follow: boolean | FollowRule[]
  extract?: ExtractRules
  paginate?: Paginate | false
  render: false | RenderOptions
  redactSelectors: string[]
}

/** Options for the URLs that `host` and `include` fit. */
export interface Override extends Partial<SiteOptions> {
  host?: string
  include?: string[]
}

/** What a job asks for, with its defaults filled in. Stored with the job: only ever add optional keys. */
export interface JobSpec extends SiteOptions {
  sitemaps: boolean | string[]
  scope: (typeof SCOPES)[number]
  include: string[]
  exclude: string[]
  maxPages?: number
  maxDepth?: number
  maxDurationSeconds?: number
  maxPagesPerHost?: number
  delayMs?: number
  /** A page that was fetched this recently is read from its snapshot. */
  maxAgeSeconds?: number
  timeoutMs: number
  maxAttempts: number
  maxBodyBytes: number
  /** By lower-case name. */
  headers: { accept?: string; 'accept-language'?: string }
  personalData: (typeof PERSONAL_DATA_POLICIES)[number]
  legalBasis?: string
  snapshots: boolean
  purpose: Purpose
  /** It keeps a session at each host. */
  cookies?: boolean
  /** Never empty. */
  overrides?: Override[]
  webhook?: { url: string; events: WebhookType[] }
  /** Never empty. */
  alerts?: Alert[]
}

/** How to get to a start entry's page. */
export interface StartRequest {
  url: string
  json?: unknown
  form?: Record<string, FormValue>
  steps?: Step[]
}

export type InputValue = string | number

export interface InputRange {
  from: InputValue
  to: InputValue
  step?: number
  pad?: number
  stepDays?: number
  format?: string
}

/** A start entry. With `inputs` it is a template, and its URL is kept as it was typed. */
export interface StartUrl extends StartRequest {
  meta?: unknown
  inputs?: Record<string, InputValue[] | InputRange>
}

/** A checked request for a job. Its URLs are normalised and distinct. */
export interface JobInput {
  name: string | null
  series: string
  urls: StartUrl[]
  spec: JobSpec
  webhookSecret: string | null
}

/** The series of the scrapes that have no name, from the one that a job with their URL and rules would have. */
export function oneOffSeries(derived: string): string {
  return `scrape-${derived}`
}

export function isOneOff(series: string): boolean {
  return /^scrape-[\da-f-]{36}$/.test(series)
}
