import type { ExtractRules } from '../reading/extract/rules.ts'

export type Purpose = 'analysis' | 'search' | 'ai-input' | 'ai-train'
export type WebhookType = 'job.finished' | 'page.changed' | 'host.blocked'

/** What a job asks for, with its defaults filled in. Stored with the job: only ever add optional keys. */
export interface JobSpec {
  follow: boolean | string[]
  sitemaps: boolean | string[]
  scope: 'host' | 'domain'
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
  personalData: 'redact' | 'keep'
  legalBasis?: string
  redactSelectors: string[]
  snapshots: boolean
  purpose: Purpose
  render: false | { waitFor?: string }
  webhook?: { url: string; events: WebhookType[] }
}

export interface StartUrl {
  url: string
  meta?: unknown
}

/** A checked request for a job. Its URLs are tidy and distinct. */
export interface JobInput {
  name: string | null
  series: string
  urls: StartUrl[]
  spec: JobSpec
  webhookSecret: string | null
}
