import { requestKey } from '../jobs/request.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import type { FieldChange } from './record.ts'
import { canonicalId, copiesIn, isFilled, isSameRules, ownId, type Copy, type Sighting } from './sighting.ts'
import {
  openWorkingSet,
  place,
  placementsIn,
  unplace,
  writesOf,
  type KnownPage,
  type KnownRecord,
  type NewVersion,
  type Placement,
  type RecordWrites,
  type WorkingSet,
} from './working-set.ts'

/** One sighting, while it is merged into the records. */
interface Visit {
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

function hasValues({ fields }: Copy): boolean {
  return Object.values(fields).some(isFilled)
}

/** Brings the record's `lastSeenAt` up to the latest page that has it with its present fields. */
function catchUp(set: WorkingSet, record: KnownRecord): void {
  const pages = [...placementsIn(set.ofRecord, record.id).values()]
    .filter(({ digest }) => digest === record.digest)
    .map(({ urlKey }) => urlKey)
  for (const urlKey of record.rules ? pages : [record.urlKey, ...pages])
    record.lastSeenAt = Math.max(record.lastSeenAt, set.pages.get(urlKey)?.lastSeenAt ?? 0)
}

/** Adds a version with the record's present fields. */
export function addVersion(
  set: WorkingSet,
  record: KnownRecord,
  version: Omit<NewVersion, 'recordId' | 'fields'>,
): void {
  const isOnPage = version.state === 'present' && version.snapshotId === undefined
  set.versions.push({ ...version, isOnPage, recordId: record.id, fields: record.fields })
  set.written.add(record)
  Object.assign(record, { state: version.state, missing: null, missingSince: null })
  record.goneAt = version.state === 'gone' ? version.at : null
  if (version.kind) record.changedAt = version.at
}

function create(
  { set, sighting, urlKey }: Visit,
  id: string,
  copy: Copy,
  kind: 'new' | null,
  at: number,
): KnownRecord {
  const { key, fields, digest } = copy
  const { jobId, url: pageUrl, isInitial, snapshotId } = sighting
  const record: KnownRecord = {
    id,
    key,
    urlKey,
    fields,
    digest,
    rules: null,
    state: 'present',
    missing: null,
    missingSince: null,
    firstSeenAt: at,
    lastSeenAt: at,
    changedAt: at,
    goneAt: null,
  }
  set.records.set(id, record)
  const source = at === sighting.at ? { jobId, isInitial, snapshotId } : { jobId: null, snapshotId: null }
  addVersion(set, record, { ...source, at, state: 'present', kind, pageUrl })
  return record
}

/**
 * Whether the record takes its fields from this page. Its home decides, as does a page that agreed with it until
 * now, or one that it may have moved to. So pages that differ for good do not take turns.
 */
function decides({ set, sighting, urlKey, placed }: Visit, record: KnownRecord): boolean {
  if (record.urlKey === urlKey || record.rules) return true
  const placement = placed.get(record.id)
  if (placement) return placement.digest === record.digest
  return (set.pages.get(record.urlKey)?.lastSeenAt ?? 0) < sighting.runStartedAt
}

/** Where other rules read the record last, only what both would have read alike is compared. */
function differences(visit: Visit, record: KnownRecord, label: string, now: FieldRecord): FieldChange[] {
  const { rules } = visit.sighting
  const then = record.rules ?? visit.set.pages.get(record.urlKey)?.rules ?? rules
  const reread = isSameRules(then, rules) ? record : (visit.before.get(label) ?? visit.elsewhere.get(label))
  const was = (reread ?? record).fields
  return Object.entries(now)
    .filter(([field]) => reread !== undefined || then.fields[field] === rules.fields[field])
    .map(([field, after]) => ({ field, before: was[field] ?? null, after }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
}

function update(visit: Visit, record: KnownRecord, label: string, copy: Copy): void {
  const { set, sighting, urlKey, placed, page } = visit
  const isAlike = record.digest === copy.digest && record.state === 'present'
  const isSettled = isAlike && !record.rules && placed.has(record.id)
  if (isSettled && page && isSameRules(page.rules, sighting.rules)) return
  const diff = differences(visit, record, label, copy.fields)
  if (isSettled && diff.length === 0) return

  catchUp(set, record)
  const { at, jobId, snapshotId, url: pageUrl } = sighting
  const previousSeenAt = Math.min(record.lastSeenAt, at)
  const kind = record.state === 'gone' ? 'back' : diff.length > 0 ? 'changed' : null
  const { key, fields, digest } = copy
  Object.assign(record, {
    key,
    fields,
    digest,
    urlKey,
    rules: null,
    missing: null,
    missingSince: null,
    lastSeenAt: at,
  })
  set.written.add(record)
  if (isAlike && !kind) return
  addVersion(set, record, { at, jobId, snapshotId, pageUrl, previousSeenAt, state: 'present', kind, diff })
  if (placementsIn(set.ofRecord, record.id).size > Number(placed.has(record.id))) set.unsettled.add(record.id)
}

/** A record with no key stays with its position, and is shared between pages only for as long as they agree. */
function keylessId(visit: Visit, label: string, copy: Copy, placement: Placement | undefined): string {
  const { set, sighting, urlKey } = visit
  const own = ownId(set.seriesHostId, sighting, label, copy)
  const sharedId = sighting.canonical && canonicalId(set.seriesHostId, sighting.canonical, label)
  const shared = sharedId ? set.records.get(sharedId) : undefined
  const known = set.records.get(placement?.recordId ?? own)
  if (known && known.id !== own) return known.digest === copy.digest || decides(visit, known) ? known.id : own
  // A new path may have been met before the page that it repeats, and so have seemed to differ from it.
  if (known) return shared?.digest === copy.digest && known.firstSeenAt === known.changedAt ? shared.id : own
  if (!shared) return sharedId || own
  if (shared.digest === copy.digest || shared.urlKey === urlKey) return shared.id
  set.isProvisional = true
  return own
}

/** The page's copies, by the id of their record. */
function identify(visit: Visit): Map<string, [label: string, copy: Copy]> {
  const { set, sighting, placed, page } = visit
  const placements = [...placed.values()]
  const byPosition = new Map(placements.map((placement) => [placement.position, placement]))
  // A page about one thing is still about it on a day when its key cannot be read.
  const isAboutOne =
    !sighting.isListing && sighting.key !== undefined && page?.rules.identity === sighting.rules.identity
  const copies = new Map<string, [string, Copy]>()
  for (const [label, copy] of copiesIn(sighting.records, sighting.key)) {
    const kept = isAboutOne && copy.key === null ? set.records.get(placements[0]?.recordId ?? '') : undefined
    if (kept) copies.set(kept.id, [label, { ...copy, key: kept.key }])
    else if (copy.key === null)
      copies.set(keylessId(visit, label, copy, byPosition.get(copy.position)), [label, copy])
    else copies.set(ownId(set.seriesHostId, sighting, label, copy), [label, copy])
  }
  return copies
}

function meet(visit: Visit, id: string, label: string, copy: Copy): void {
  const { set, sighting, urlKey, placed, page, before } = visit
  const earlier = before.get(label)
  let record = set.records.get(id)
  // It was on the page before, so only the record is new, as after an edit of the key.
  if (!record && earlier && hasValues(earlier))
    record = create(visit, id, earlier, null, page?.lastSeenAt ?? sighting.at)
  if (record) {
    if (decides(visit, record)) update(visit, record, label, copy)
  } else if (hasValues(copy)) {
    create(visit, id, copy, hasNewIdentity(visit) && sighting.before === null ? null : 'new', sighting.at)
  } else return

  const { position, digest, isAmbiguous } = copy
  const old = placed.get(id)
  if (old?.digest !== digest || old.isAmbiguous !== isAmbiguous || old.position !== position)
    place(set, { urlKey, recordId: id, position, digest, isAmbiguous })
}

function hasNewIdentity({ page, sighting }: Visit): boolean {
  const [then, now] = [page?.rules.identity, sighting.rules.identity]
  return Boolean(then && now) && then !== now
}

/** Takes a record off the page. `isReplaced`: the site still has the thing, which now goes by another id or by none. */
function leave(visit: Visit, record: KnownRecord, isReplaced: boolean): void {
  const { set, sighting, urlKey, page, placed } = visit
  const placement = placed.get(record.id)
  catchUp(set, record)
  if (placement) unplace(set, placement)
  set.written.add(record)
  const others = [...placementsIn(set.ofRecord, record.id).values()]
  if (record.urlKey === urlKey && !record.rules) {
    const twin = others.find(({ digest }) => digest === record.digest)
    if (twin) record.urlKey = twin.urlKey
    else record.rules = page?.rules ?? sighting.rules
    if (!twin && others.length > 0) set.unsettled.add(record.id)
  }
  if (others.length > 0) return

  const { at, jobId, url: pageUrl } = sighting
  if (isReplaced) {
    const previousSeenAt = record.lastSeenAt
    return addVersion(set, record, { at, jobId, pageUrl, previousSeenAt, state: 'unwatched', kind: null })
  }
  // When the last page of a listing goes, its records may well have moved up.
  const mayHaveMoved = sighting.isListing && record.key !== null && !sighting.isKeyPerPage
  record.missing = sighting.records === null && !mayHaveMoved ? 'page_gone' : 'absent'
  record.missingSince = at
}

/** Brings the records up to date with one sighting of a page. */
export function applySighting(set: WorkingSet, sighting: Sighting): void {
  const urlKey = requestKey(sighting)
  const page = set.pages.get(urlKey)
  const placed = placementsIn(set.onPage, urlKey)
  const before = copiesIn(sighting.before, sighting.key)
  const elsewhere = new Map(
    (sighting.elsewhere ?? []).flatMap((records) =>
      [...copiesIn(records, sighting.key)].filter(([, { key }]) => key !== null),
    ),
  )
  const visit = { set, sighting, urlKey, page, placed, before, elsewhere }
  const isReadAnew =
    sighting.records !== null && page !== undefined && !isSameRules(page.rules, sighting.rules)

  const copies = identify(visit)
  for (const [id, [label, copy]] of copies) meet(visit, id, label, copy)

  const positions = new Set(Array.from(copies.values(), ([, copy]) => copy.position))
  const earlier = new Map(
    isReadAnew
      ? Array.from(before, ([label, copy]) => [ownId(set.seriesHostId, sighting, label, copy), copy])
      : [],
  )
  for (const { recordId, position } of Array.from(placed.values())) {
    const record = set.records.get(recordId)
    if (!record || copies.has(recordId)) continue
    const wasThere = earlier.has(recordId) || before.has(`position ${position}`)
    const isMisread = isReadAnew && (sighting.before === null ? hasNewIdentity(visit) : !wasThere)
    // The page about one thing has it under its key again, or shares it with another page now.
    const isRenamed =
      position !== null &&
      record.key === null &&
      (positions.has(position) || (!sighting.isListing && copies.size > 0))
    leave(visit, record, isMisread || isRenamed)
  }
  // What went at the very time that the key was edited has no record under its new key.
  for (const [id, copy] of earlier) {
    if (copy.key !== null && !set.records.has(id))
      leave(visit, create(visit, id, copy, null, page?.lastSeenAt ?? sighting.at), false)
  }
  if (sighting.records !== null)
    set.pages.set(urlKey, { urlKey, url: sighting.url, rules: sighting.rules, lastSeenAt: sighting.at })
}

export function mergeSighting(input: {
  seriesHostId: string
  stored: string | null
  sighting: Sighting
}): RecordWrites | null {
  const set = openWorkingSet(input.seriesHostId, input.stored)
  applySighting(set, input.sighting)
  return writesOf(set)
}
