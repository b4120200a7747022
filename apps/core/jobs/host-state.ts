import type { Strain, WaitReason } from '../politeness/pace.ts'

/** What a lane remembers of a host between turns. Stored, so every key is optional. */
export interface HostMemory {
  strain?: Strain
  /** The longest Crawl-delay among the host's origins. */
  crawlDelay?: { ms: number; origin: string; until: number }
  /** Pages in a row that were refused with 403. */
  refusals?: number
  lastServedUrl?: string
}

export interface Hold {
  until: number
  reason: WaitReason
}

export interface Wall {
  url: string
  httpStatus: number | null
  evidence: string
}
