import { requestKey } from '../jobs/request.ts'
import type { FieldRecord } from '../reading/extract/rules.ts'
import { differsOnlyAtMarks } from '../reading/redaction/marks.ts'
import { decides, identify, type PageMerge } from './identify.ts'
import type { FieldChange } from './record.ts'
import { copiesIn, copiesOf, isFilled, isSameRules, ownId, type Copy, type Sighting } from './sighting.ts'
import {
  openWorkingSet,
  place,
  placementsIn,
  unplace,
  writesOf,
  type KnownRecord,
  type NewVersion,
  type RecordWrites,
  type WorkingSet,
} from './working-set.ts'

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
  { set, sighting, urlKey }: PageMerge,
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

/** Where other rules read the record last, only what both would have read alike is compared. */
function differences(merge: PageMerge, record: KnownRecord, label: string, now: FieldRecord): FieldChange[] {
  const { rules } = merge.sighting
  const then = record.rules ?? merge.set.pages.get(record.urlKey)?.rules ?? rules
  const reread = isSameRules(then, rules) ? record : (merge.before.get(label) ?? merge.elsewhere.get(label))
  const was = (reread ?? record).fields
  // Only this page's own last records are restated for a new redaction, and not one that has moved here.
  const mayBeRedactedOtherwise = then.reader !== rules.reader && !merge.before.has(label)
  return Object.entries(now)
    .filter(([field]) => reread !== undefined || then.fields[field] === rules.fields[field])
    .map(([field, after]) => ({ field, before: was[field] ?? null, after }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
    .filter(({ before, after }) => !(mayBeRedactedOtherwise && differsOnlyAtMarks(before, after)))
}

function update(merge: PageMerge, record: KnownRecord, label: string, copy: Copy): void {
  const { set, sighting, urlKey, placed, page } = merge
  const isAlike = record.digest === copy.digest && record.state === 'present'
  const isSettled = isAlike && !record.rules && placed.has(record.id)
  if (isSettled && page && isSameRules(page.rules, sighting.rules)) return
  const diff = differences(merge, record, label, copy.fields)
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

function meet(merge: PageMerge, id: string, label: string, copy: Copy): void {
  const { set, sighting, urlKey, placed, page, before } = merge
  const earlier = before.get(label)
  let record = set.records.get(id)
  // It was on the page before, so only the record is new, as after an edit of the key.
  if (!record && earlier && hasValues(earlier))
    record = create(merge, id, earlier, null, page?.lastSeenAt ?? sighting.at)
  if (record) {
    if (decides(merge, record)) update(merge, record, label, copy)
  } else if (hasValues(copy)) {
    // Under a new key, it cannot be told from one that was known by the old key, here or on another page.
    const isUnsure =
      hasNewIdentity(merge) && (sighting.before === null || (sighting.isListing && set.hasOtherPages))
    create(merge, id, copy, isUnsure ? null : 'new', sighting.at)
  } else return

  const { position, digest, isAmbiguous } = copy
  const old = placed.get(id)
  if (old?.digest !== digest || old.isAmbiguous !== isAmbiguous || old.position !== position)
    place(set, { urlKey, recordId: id, position, digest, isAmbiguous })
}

function hasNewIdentity({ page, sighting }: PageMerge): boolean {
  const [then, now] = [page?.rules.identity, sighting.rules.identity]
  return Boolean(then && now) && then !== now
}

/** Takes a record off the page. `isReplaced`: the site still has the thing, which now goes by another id or by none. */
function leave(merge: PageMerge, record: KnownRecord, isReplaced: boolean): void {
  const { set, sighting, urlKey, page, placed } = merge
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

/** Takes off the page each record that is not among its `copies`. */
function dropTheRest(merge: PageMerge, copies: Map<string, [string, Copy]>): void {
  const { set, sighting, page, placed, before } = merge
  const isReadAnew =
    sighting.records !== null && page !== undefined && !isSameRules(page.rules, sighting.rules)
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
    const isMisread = isReadAnew && (sighting.before === null ? hasNewIdentity(merge) : !wasThere)
    // The page about one thing has it under its key again, or shares it with another page now.
    const isRenamed =
      position !== null &&
      record.key === null &&
      (positions.has(position) || (!sighting.isListing && copies.size > 0))
    const hasOldKey = sighting.records === null && sighting.isListing && hasNewIdentity(merge)
    leave(merge, record, isMisread || isRenamed || hasOldKey)
  }
  // What went at the very time that the key was edited has no record under its new key.
  for (const [id, copy] of earlier) {
    if (copy.key !== null && !set.records.has(id))
      leave(merge, create(merge, id, copy, null, page?.lastSeenAt ?? sighting.at), false)
  }
}

/** Brings the records up to date with one sighting of a page. */
export function applySighting(set: WorkingSet, sighting: Sighting): void {
  const urlKey = requestKey(sighting)
  const page = set.pages.get(urlKey)
  const placed = placementsIn(set.onPage, urlKey)
  const { now, before } = copiesOf(sighting)
  const elsewhere = new Map(
    (sighting.elsewhere ?? []).flatMap((records) =>
      [...copiesIn(records, sighting.key)].filter(([, { key }]) => key !== null),
    ),
  )
  const merge = { set, sighting, urlKey, page, placed, before, elsewhere }

  const copies = identify(merge, now)
  for (const [id, [label, copy]] of copies) meet(merge, id, label, copy)

  dropTheRest(merge, copies)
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
