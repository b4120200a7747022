import type { TermsReview } from '../politeness/policy.ts'
import type { RedactionCounts } from '../reading/reading.ts'
import type { FieldTallies } from './health.ts'

/** What a job keeps for its conduct report about one host, beside the request log. */
export interface HostNotes {
  /** The versions of robots.txt that decided for the job's URLs. */
  robotsIds?: string[]
  removed?: RedactionCounts
  licence?: string
  terms?: TermsReview
}

/** What a job's pages at one host gave, for judging the host when the run ends. */
export interface HostFindings {
  fields?: FieldTallies
  /** Records, each counted once for every page that has it. */
  seen?: number
  /** Records that are new or back. */
  arrived?: number
  /** Pages that may not be what was asked for. */
  unsure?: number
  /** Pages with a value that is not sure or not whole. */
  unsureValues?: number
  /** maxDepth left out a page. */
  isTooDeep?: boolean
  /** A listing, or a page whose links were once followed, says `nofollow`. */
  isNofollow?: boolean
  /** A page's warnings say that it may lack records. */
  isNotWhole?: boolean
  /** The first listing, or entry with inputs, that was not read to its end, and the number of those. */
  shortfall?: { message: string; count: number }
}

export function mergeNotes(kept: HostNotes, added: HostNotes): HostNotes {
  const merged = { ...kept, ...added }
  if (kept.robotsIds && added.robotsIds) {
    merged.robotsIds = [...new Set([...kept.robotsIds, ...added.robotsIds])]
  }
  if (kept.removed && added.removed) {
    merged.removed = {
      emails: kept.removed.emails + added.removed.emails,
      phones: kept.removed.phones + added.removed.phones,
      persons: kept.removed.persons + added.removed.persons,
      selected: kept.removed.selected + added.removed.selected,
    }
  }
  return merged
}
