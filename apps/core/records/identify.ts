import { canonicalId, ownId, type Copy, type Sighting } from './sighting.ts'
import type { KnownPage, KnownRecord, Placement, WorkingSet } from './working-set.ts'

/** One sighting, while it is merged into the records. */
export interface PageMerge {
  set: WorkingSet
  sighting: Sighting
  urlKey: string
  /** The page as it was known. */
  page: KnownPage | undefined
  /** Its placements, by record. */
  placed: Map<string, Placement>
  /** Its last copies, read by today's rules. */
  before: Map<string, Copy>
  /** The same for the pages from which records may have moved. */
  elsewhere: Map<string, Copy>
}

/**
 * Whether the record takes its fields from this page. Its home decides, as does a page that agreed with it until
 * now, or one that it may have moved to. So pages that differ for good do not take turns.
 */
export function decides({ set, sighting, urlKey, placed }: PageMerge, record: KnownRecord): boolean {
  if (record.urlKey === urlKey || record.rules) return true
  const placement = placed.get(record.id)
  if (placement) return placement.digest === record.digest
  return (set.pages.get(record.urlKey)?.lastSeenAt ?? 0) < sighting.runStartedAt
}

/** A record with no key stays with its position, and is shared between pages only for as long as they agree. */
function keylessId(merge: PageMerge, label: string, copy: Copy, placement: Placement | undefined): string {
  const { set, sighting, urlKey } = merge
  const own = ownId(set.seriesHostId, sighting, label, copy)
  const sharedId = sighting.canonical && canonicalId(set.seriesHostId, sighting.canonical, label)
  const shared = sharedId ? set.records.get(sharedId) : undefined
  const known = set.records.get(placement?.recordId ?? own)
  if (known && known.id !== own) return known.digest === copy.digest || decides(merge, known) ? known.id : own
  // A new path may have been met before the page that it repeats, and so have seemed to differ from it.
  const hasNeverChanged = known?.digest === copy.digest && known.firstSeenAt === known.changedAt
  if (known) return hasNeverChanged && shared?.digest === copy.digest ? shared.id : own
  if (!shared) return sharedId || own
  if (shared.digest === copy.digest || shared.urlKey === urlKey) return shared.id
  set.isProvisional = true
  return own
}

/** The page's copies, by the id of their record. */
export function identify(merge: PageMerge, now: Map<string, Copy>): Map<string, [label: string, copy: Copy]> {
  const { set, sighting, placed, page } = merge
  const placements = [...placed.values()]
  const byPosition = new Map(placements.map((placement) => [placement.position, placement]))
  // A page about one thing is still about it on a day when its key cannot be read.
  const isAboutOne =
    !sighting.isListing && sighting.key !== undefined && page?.rules.identity === sighting.rules.identity
  const copies = new Map<string, [string, Copy]>()
  for (const [label, copy] of now) {
    const kept = isAboutOne && copy.key === null ? set.records.get(placements[0]?.recordId ?? '') : undefined
    if (kept) copies.set(kept.id, [label, { ...copy, key: kept.key }])
    else if (copy.key === null)
      copies.set(keylessId(merge, label, copy, byPosition.get(copy.position)), [label, copy])
    else copies.set(ownId(set.seriesHostId, sighting, label, copy), [label, copy])
  }
  return copies
}
