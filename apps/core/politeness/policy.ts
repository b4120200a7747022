export const TERMS_VERDICTS = ['allows', 'forbids'] as const
export const ROBOTS_FORBIDDEN_CHOICES = ['allow', 'disallow'] as const

export interface LatencyPolicy {
  enabled?: boolean
  burnIn?: number
  burnInDelayMs?: number
  window?: number
  chokePoint?: number
  slowDownAfter?: number
  speedUpAfter?: number
  stepMs?: number
  maxMs?: number
  minRiseMs?: number
  /** A name for each path pattern whose response times get a baseline of their own. */
  categories?: Record<string, string>
}

export interface CrawlWindow {
  from: string
  to: string
  timezone?: string
}

export interface TermsReview {
  url?: string
  reviewedAt?: string
  verdict: (typeof TERMS_VERDICTS)[number]
  note?: string
}

/** What an operator has decided about one host. */
export interface HostPolicy {
  delayMs?: number
  latency?: LatencyPolicy
  lane?: string
  robotsForbidden?: (typeof ROBOTS_FORBIDDEN_CHOICES)[number]
  window?: CrawlWindow
  doNotCrawl?: boolean
  terms?: TermsReview
  licence?: string
}
