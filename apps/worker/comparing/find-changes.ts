import { v7 as uuid } from 'uuid'
import { isSameBasis, type PackedObservation, type PageComparison } from '../../core/jobs/change.ts'
import { tallyRecords } from '../../core/jobs/health.ts'
import type { PageWarning } from '../../core/jobs/outcomes.ts'
import type { Finding } from '../../core/jobs/task-commit.ts'
import type { FieldRecord } from '../../core/reading/extract/rules.ts'
import { MB, MOST_RESULT_BYTES } from '../../core/reading/size.ts'
import type { BaselineVersion } from '../../core/store/records/baselines.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { earlierRedaction } from './baseline.ts'
import { compareRecords } from './compare-records.ts'
import type { Fetched, PageFetch } from './page-fetch.ts'
import { rereadSnapshot } from './reread.ts'

const NOT_COMPARED: PageWarning = {
  code: 'not_compared',
  message:
    'The page was last read with other options, and no snapshot of that fetch can be read with these. ' +
    'What they read differently was not compared.',
}

const DIFF_CUT: PageWarning = {
  code: 'not_compared',
  message: `The page's diff is cut at the limit of ${MOST_RESULT_BYTES / MB} MB. The job's changes are complete.`,
}

export function noFinding({ seriesHost }: PageFetch): Finding {
  return { seriesHost, change: null, diff: [], isNews: false, warnings: [] }
}

export async function findGone(pageFetch: PageFetch): Promise<Finding | undefined> {
  const { version } = pageFetch.baseline
  if (!version) return undefined
  return {
    ...noFinding(pageFetch),
    change: 'gone',
    isNews: version.goneAt === null,
    version: { ...version, goneAt: version.goneAt ?? pageFetch.at },
    writes: (await compareRecords(pageFetch, null)).writes,
  }
}

/** A snapshot lacks what a link carried to it. The last records have that, unless its rule has been edited. */
async function carriedBefore(
  { crawler, options, request }: RequestContext,
  version: BaselineVersion,
): Promise<FieldRecord | undefined> {
  const carried = request.state.lineage?.carried
  if (!carried || !('fields' in version.basis)) return carried
  const { fields } = version.basis
  const [last = {}]: FieldRecord[] = JSON.parse((await crawler.lookups.versionRecords(version)) ?? '[]')
  const known = Object.entries(last).filter(
    ([name]) => name in carried && fields[name] === options.recordRules.fields[name],
  )
  return { ...carried, ...Object.fromEntries(known) }
}

/** The baseline as today's rules and code read it, where they did not read it then. */
export async function readAgain(
  pageFetch: PageFetch,
  version: BaselineVersion,
  now: PackedObservation,
  twin: PackedObservation | undefined,
): Promise<PackedObservation | null> {
  if (isSameBasis(version.basis, now.basis)) return null
  const { context, url, pageKey } = pageFetch
  const carried = await carriedBefore(context, version)
  if (!carried && version.basis.bodyHash === (twin ?? now).basis.bodyHash) return now
  const request = { url: version.finalUrl ?? url, pageKey }
  const redaction = context.options.rules.redact ? earlierRedaction(version.basis) : undefined
  const fetchedAt = version.basis.storedAt ?? version.lastSeenAt
  const reread = await rereadSnapshot(context, request, fetchedAt, carried, redaction)
  // Without a twin, old fields may still hold what today's redaction removes.
  if (redaction === undefined || !(twin || 'fields' in now.basis)) return reread

  const { lookups, reader } = context.crawler
  const last = reread ?? { records: (await lookups.versionRecords(version)) ?? '[]', basis: version.basis }
  const input = { last, twin: twin ?? now, now, carried: Object.keys(carried ?? {}) }
  return (await reader.compare('restateBaseline', input, context.job.id)) ?? reread
}

/** `before` gives the baseline's records as today's rules read them, if that is known. */
async function compareWithBaseline(
  { context }: PageFetch,
  version: BaselineVersion,
  reread: PackedObservation | null,
  now: PackedObservation,
): Promise<PageComparison & { before: string | null; isDiffCut?: boolean }> {
  const { lookups, reader } = context.crawler
  const isSame = isSameBasis(version.basis, now.basis)
  if (isSame && now.basis.digest === version.basis.digest && 'fields' in now.basis) {
    return {
      change: 'unchanged',
      diff: [],
      isPartial: false,
      hasSameRecords: true,
      isReordered: version.basis.isReordered ?? false,
      before: now.records,
    }
  }
  const records = version.count === 0 ? '[]' : ((await lookups.versionRecords(version)) ?? '[]')
  const comparison = await reader.compare(
    'diffPage',
    {
      baseline: { records, basis: version.basis },
      reread,
      now,
    },
    context.job.id,
  )
  return { before: reread?.records ?? (isSame ? records : null), ...comparison }
}

export async function findChanges(
  pageFetch: PageFetch,
  ending: Fetched,
  reread: PackedObservation | null,
  now: PackedObservation,
): Promise<Finding> {
  const { context, url, at, baseline } = pageFetch
  const { version } = baseline
  const { variant, rules, carries } = context.options
  const comparison = version && (await compareWithBaseline(pageFetch, version, reread, now))
  const finalUrl = context.request.url === url ? null : context.request.url
  const seen = { variant, finalUrl, lastSeenAt: at, goneAt: null }
  // Each variant has versions of its own. One from format 1 is of this variant if all of it could be compared.
  const isOwn = version?.variant === null ? !comparison?.isPartial : version?.variant === variant
  const isKept = version && isOwn && comparison?.change === 'unchanged' && comparison.hasSameRecords
  // A page that is back is not compared by its records with the time before it went.
  const before = version?.goneAt === null || reread ? (comparison?.before ?? null) : null
  return {
    seriesHost: pageFetch.seriesHost,
    change: comparison?.change ?? 'new',
    diff: comparison?.diff ?? [],
    isNews: comparison?.change === 'changed',
    warnings: [comparison?.isPartial ? NOT_COMPARED : [], comparison?.isDiffCut ? DIFF_CUT : []].flat(),
    version: isKept
      ? {
          ...version,
          ...seen,
          basis: { isReordered: comparison.isReordered || undefined, ...now.basis },
        }
      : { id: uuid(), firstSeenAt: at, ...seen, ...now },
    isReordered: Boolean(isKept && comparison.isReordered),
    ...(await compareRecords(pageFetch, { now, before, canonical: ending.canonical })),
    tallies: ending.records ? tallyRecords(rules.extract, ending.records, carries) : undefined,
  }
}
