import { noSuggestion, type RepairOffer } from '../core/jobs/repair-offer.ts'
import { overrideAt, withOverride } from '../core/jobs/site-options.ts'
import type { Override } from '../core/jobs/spec.ts'
import { appliesTo, fieldNames } from '../core/reading/extract/fields.ts'
import type { Reader } from '../core/reading/threads/reader.ts'
import type { RepairInput } from '../core/reading/threads/suggestions.ts'
import { bodySizeOf } from '../core/store/bodies/bodies.ts'
import { loadStoredPage } from '../core/store/bodies/snapshots.ts'
import type { Db } from '../core/store/db/database.ts'
import { lastGoodRecords, samplePages, type RunPage } from '../core/store/queries/last-good-values.ts'
import { seriesHostIdOf, type JudgedJob } from '../core/store/runs/gaps.ts'
import { MEBIBYTE } from './bodies.ts'

const EMPTIED_PAGES = 8
/** Pages that still have the field show whether the new rule would harm them. */
const INTACT_PAGES = 3
const PAGES_TRIED = 60
const MOST_BYTES = 12 * MEBIBYTE

type Samples = RepairInput['samples']

/** The first of these pages that have a snapshot and last good values. */
async function loadSamples(
  db: Db,
  seriesHostId: string,
  field: string,
  pages: RunPage[],
  most: number,
): Promise<Samples> {
  const samples: Samples = []
  let bytes = 0
  for (const { urlKey, snapshotId } of pages.slice(0, PAGES_TRIED)) {
    const records = snapshotId ? await lastGoodRecords(db, seriesHostId, urlKey, field) : []
    if (!snapshotId || records.length === 0) continue
    bytes += (await bodySizeOf(db, snapshotId)) ?? 0
    if (bytes > (MOST_BYTES * most) / EMPTIED_PAGES && samples.length >= most / 4) break
    const page = await loadStoredPage(db, snapshotId)
    if (page && samples.push({ page, records }) === most) break
  }
  return samples
}

/** Looks in a run's snapshots for a rule that reads the field's last good values at a host. */
export async function findRepairOffer(
  db: Db,
  reader: Reader,
  job: JudgedJob,
  host: string,
  field: string,
): Promise<RepairOffer> {
  const { spec } = job
  const seriesHostId = seriesHostIdOf(job, host)
  const pages = await samplePages(db, job.id, seriesHostId, field)
  const byOverride = new Map<Override | undefined, RunPage[]>()
  for (const page of pages) {
    const url = page.finalUrl ?? page.url
    const override = overrideAt(spec, url, page.url)
    const { extract } = withOverride(spec, override)
    if (!extract || !fieldNames(extract).includes(field) || !appliesTo(url, extract)) continue
    if (!extract.variants) byOverride.set(override, [...(byOverride.get(override) ?? []), page])
  }
  // Parts of a site may have rules of their own. The offer is for the part where most pages lack the field.
  const emptiedOf = (some: RunPage[]): RunPage[] => some.filter(({ isEmptied }) => isEmptied)
  const [part] = [...byOverride].toSorted(([, a], [, b]) => emptiedOf(b).length - emptiedOf(a).length)
  if (!part) return noSuggestion(pages.length > 0 ? 'carried' : 'no_snapshots')
  const [override, own] = part
  const emptied = emptiedOf(own)
  const stored = emptied.filter(({ snapshotId }) => snapshotId)
  if (emptied.length > 0 && stored.length === 0) return noSuggestion('no_snapshots')

  const lacking = await loadSamples(db, seriesHostId, field, stored, EMPTIED_PAGES)
  if (lacking.length === 0) return noSuggestion('too_few')
  const others = own.filter(({ isEmptied }) => !isEmptied)
  const outcome = await reader.repair({
    field,
    rules: withOverride(spec, override).extract ?? {},
    redact: spec.personalData === 'redact',
    samples: [...lacking, ...(await loadSamples(db, seriesHostId, field, others, INTACT_PAGES))],
  })
  if (outcome.kind !== 'found') return noSuggestion(outcome.kind === 'failed' ? 'too_complex' : outcome.kind)
  return { suggestion: { ...outcome.repair, override: override && spec.overrides?.indexOf(override) } }
}
