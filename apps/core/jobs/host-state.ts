import type { Strain, WaitReason } from '../politeness/pace.ts'

/** What a lane remembers of a host between turns. Stored, so every key is optional. */
export interface HostMemory {
  strain?: Strain
  /** The longest Crawl-delay among the host's origins. */
  crawlDelay?: { ms: number; origin: string; until: number }
  /** Pages in a row that were refused with 403. */
  refusals?: number
  lastServedUrl?: string
  /** The tasks of scrapes that its lane had served in a row, up to the host's last request. */
  scrapesInRow?: number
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
