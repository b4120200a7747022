import { v7 as uuid } from 'uuid'
import { hostOf } from '../../core/host-name.ts'
import { isSameBasis, type PackedObservation, type PageComparison } from '../../core/jobs/change.ts'
import { tallyRecords } from '../../core/jobs/health.ts'
import type { PageWarning, Reason, FailureCode } from '../../core/jobs/outcomes.ts'
import { sourceOf } from '../../core/jobs/request.ts'
import {
  endsPage,
  type Effect,
  type Finding,
  type PageEnding,
  type TaskCommit,
} from '../../core/jobs/task-commit.ts'
import { keyOf } from '../../core/keys.ts'
import { TooComplex } from '../../core/reading/html/limits.ts'
import { seriesHostId } from '../../core/records/record.ts'
import { toJson } from '../../core/store/db/rows.ts'
import type { BaselineVersion } from '../../core/store/records/baselines.ts'
import type { Plan } from '../committer.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { compareRecords } from './compare-records.ts'
import { judgeFetch } from './judge-fetch.ts'
import { rereadSnapshot } from './reread.ts'
import type { PageFetch } from './page-fetch.ts'

type Fetched = Extract<PageEnding, { kind: 'fetched' }>

/** A shared commit has up to 200 pages, so this bounds it at 20,000 records. */
const LARGE_PAGE = 100

const NOT_COMPARED: PageWarning = {
  code: 'not_compared',
  message:
    'The page was last read with other options, and no snapshot of that fetch can be read with these. ' +
    'What they read differently was not compared.',
}

function saysGone(ending: PageEnding): boolean {
  return (
    ending.kind === 'failed' &&
    ending.reason.code === 'http_error' &&
    [404, 410].includes(ending.httpStatus ?? 0)
  )
}

function noFinding({ seriesHost }: PageFetch): Finding {
  return { seriesHost, change: null, diff: [], isNews: false, warnings: [] }
}

/** The commit with its page failed. A page that is not the one asked for leaves no snapshot, validators or links. */
function failed(commit: TaskCommit, reason: Reason<FailureCode>, httpStatus: number | null): TaskCommit {
  const kept = commit.effects.filter(({ kind }) => kind === 'add_sitemaps')
  return { ...commit, effects: [{ kind: 'failed', reason, httpStatus }, ...kept] }
}

async function findGone(pageFetch: PageFetch): Promise<Finding | undefined> {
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

/** The baseline as today's rules and code read it, where they did not read it then. */
async function readAgain(
  pageFetch: PageFetch,
  version: BaselineVersion,
  now: PackedObservation,
): Promise<PackedObservation | null> {
  if (isSameBasis(version.basis, now.basis)) return null
  if (version.basis.bodyHash === now.basis.bodyHash) return now
  return rereadSnapshot(pageFetch.context, version.finalUrl ?? pageFetch.url, version.lastSeenAt)
}

/** `before` gives the baseline's records as today's rules read them, if that is known. */
async function compareWithBaseline(
  { context }: PageFetch,
  version: BaselineVersion,
  reread: PackedObservation | null,
  now: PackedObservation,
): Promise<PageComparison & { before: string | null }> {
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
  const records = version.count === 0 ? '[]' : ((await lookups.versionRecords(version.id)) ?? '[]')
  const comparison = await reader.compare(
    'diffPage',
    {
      baseline: { records, basis: version.basis },
      reread,
      now,
    },
    context.job.id,
  )
  return { ...comparison, before: reread?.records ?? (isSame ? records : null) }
}

async function findChanges(
  pageFetch: PageFetch,
  ending: Fetched,
  reread: PackedObservation | null,
  now: PackedObservation,
): Promise<Finding> {
  const { context, url, at, baseline } = pageFetch
  const { version } = baseline
  const { variant, rules } = context.options
  const comparison = version && (await compareWithBaseline(pageFetch, version, reread, now))
  const finalUrl = context.request.url === url ? null : context.request.url
  const seen = { variant, finalUrl, lastSeenAt: at, goneAt: null }
  // Each variant has versions of its own. One from format 1 is of this variant if all of it could be compared.
  const isOwn = version?.variant === null ? !comparison?.isPartial : version?.variant === variant
  const isKept = version && isOwn && comparison?.change === 'unchanged' && comparison.hasSameRecords
  // A page that is back is not compared by its records with the time before it went.
  const before = version?.goneAt === null || reread ? (comparison?.before ?? null) : null
  return {
    ...noFinding(pageFetch),
    change: comparison?.change ?? 'new',
    diff: comparison?.diff ?? [],
    isNews: comparison?.change === 'changed',
    warnings: comparison?.isPartial ? [NOT_COMPARED] : [],
    version: isKept
      ? {
          ...version,
          ...seen,
          basis: { ...now.basis, isReordered: comparison.isReordered || undefined },
        }
      : { id: uuid(), firstSeenAt: at, ...seen, ...now },
    isReordered: Boolean(isKept && comparison.isReordered),
    ...(await compareRecords(pageFetch, { now, before, canonical: ending.canonical })),
    tallies: rules.extract && ending.records ? tallyRecords(rules.extract, ending.records) : undefined,
  }
}

async function compareFetched(
  pageFetch: PageFetch,
  commit: TaskCommit,
  ending: Fetched,
): Promise<TaskCommit> {
  const { version } = pageFetch.baseline
  const records = toJson(ending.records ?? [])
  const now = {
    records,
    basis: { ...ending.basis, count: ending.records?.length ?? 0, digest: keyOf(records) },
  }
  const reread = version && (await readAgain(pageFetch, version, now))

  const judgement = judgeFetch(pageFetch, ending, reread)
  switch (judgement.kind) {
    case 'maintenance':
    case 'consent_required':
      return failed(commit, { code: judgement.kind, message: judgement.message }, ending.httpStatus)
    case 'not_found': {
      const reason = { code: judgement.kind, message: judgement.message }
      return { ...failed(commit, reason, ending.httpStatus), finding: await findGone(pageFetch) }
    }
    case 'another': {
      const effects = commit.effects.map((effect): Effect =>
        effect === ending ? { ...ending, records: null } : effect,
      )
      const warnings: PageWarning[] = [{ code: 'redirected', message: judgement.message }]
      return { ...commit, effects, finding: { ...noFinding(pageFetch), warnings } }
    }
    default: {
      const doubt =
        judgement.kind === 'unsure' && judgement.code === 'redirected' ? judgement.message : undefined
      const finding = await findChanges(pageFetch, ending, reread, {
        records,
        basis: { ...now.basis, doubt },
      })
      if (judgement.kind === 'unsure')
        finding.warnings.unshift({ code: judgement.code, message: judgement.message })
      return { ...commit, finding }
    }
  }
}

/**
 * How to compare a commit's page with what its series knows, or undefined if it says nothing of a page.
 * The records are compared in reading threads, and before the transaction.
 */
export function comparisonOf(context: RequestContext, commit: TaskCommit): (() => Promise<Plan>) | undefined {
  const { crawler, job, options, request } = context
  const { run } = job
  const ending = commit.effects.find(endsPage)
  if (!run || !ending || ending.kind === 'reextracted' || !(ending.kind === 'fetched' || saysGone(ending)))
    return undefined
  const url = sourceOf(request)
  const { series } = run
  const host = hostOf(url)
  const id = seriesHostId(series, host, run.headersKey)

  return async () => {
    const baseline = await crawler.lookups.baseline({
      series,
      seriesHostId: id,
      url,
      variant: options.variant,
    })
    const seriesHost = { id, series, host, headers: job.spec.headers, revision: baseline.revision }
    const pageFetch = { context, run, url, at: commit.at, baseline, seriesHost }
    const count = (ending.kind === 'fetched' && ending.records?.length) || 0
    return {
      isLarge: Math.max(count, baseline.version?.count ?? 0) > LARGE_PAGE,
      async compare() {
        try {
          if (ending.kind === 'fetched') return await compareFetched(pageFetch, commit, ending)
          return { ...commit, finding: await findGone(pageFetch) }
        } catch (error) {
          if (!(error instanceof TooComplex)) throw error
          return failed(commit, { code: 'too_complex', message: error.message }, ending.httpStatus)
        }
      },
    }
  }
}
