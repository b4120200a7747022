import type { Alert } from '../alerts/alert.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'

export const MAX_URLS = 100_000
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

/** What a job asks for, with its defaults filled in. Stored with the job: only ever add optional keys. */
export interface JobSpec {
  follow: boolean | string[]
  sitemaps: boolean | string[]
  scope: (typeof SCOPES)[number]
  include: string[]
  exclude: string[]
  maxPages?: number
  maxDepth?: number
  maxDurationSeconds?: number
  maxPagesPerHost?: number
  delayMs?: number
  timeoutMs: number
  maxAttempts: number
  maxBodyBytes: number
  /** By lower-case name. */
  headers: { accept?: string; 'accept-language'?: string }
  extract?: ExtractRules
  personalData: (typeof PERSONAL_DATA_POLICIES)[number]
  legalBasis?: string
  redactSelectors: string[]
  snapshots: boolean
  purpose: Purpose
  render: false | RenderOptions
  webhook?: { url: string; events: WebhookType[] }
  /** Never empty. */
  alerts?: Alert[]
}

export interface StartUrl {
  url: string
  meta?: unknown
}

/** A checked request for a job. Its URLs are normalised and distinct. */
export interface JobInput {
  name: string | null
  series: string
  urls: StartUrl[]
  spec: JobSpec
  webhookSecret: string | null
}
