import type { PageWarning, Reason, FailureCode } from '../../core/jobs/outcomes.ts'
import { endsPage, type Effect, type PageEnding, type TaskCommit } from '../../core/jobs/task-commit.ts'
import { keyOf } from '../../core/keys.ts'
import { TooComplex } from '../../core/reading/html/limits.ts'
import { sizeOf } from '../../core/reading/size.ts'
import { toJson } from '../../core/store/db/rows.ts'
import type { Plan } from '../committer.ts'
import { SMALL_BYTES } from '../memory.ts'
import type { RequestContext } from '../pipeline/context.ts'
import { takeBaseline } from './baseline.ts'
import { findChanges, findGone, noFinding, readAgain } from './find-changes.ts'
import { judgeFetch } from './judge-fetch.ts'
import type { Fetched, PageFetch } from './page-fetch.ts'

/** A shared commit has up to 200 pages, so this bounds it at 20,000 records. */
const LARGE_PAGE = 100

const NOW_EMPTY: PageWarning = {
  code: 'not_whole',
  message: 'The page before led on to this one, which has nothing on it now. It had in the last run.',
}

function saysGone(ending: PageEnding): boolean {
  return (
    ending.kind === 'failed' &&
    ending.reason.code === 'http_error' &&
    [404, 410].includes(ending.httpStatus ?? 0)
  )
}

/** The commit with its page failed. A page that is not the one asked for leaves no snapshot, validators or links. */
function failed(commit: TaskCommit, reason: Reason<FailureCode>, httpStatus: number | null): TaskCommit {
  const kept = commit.effects.filter(({ kind }) => kind === 'add_sitemaps')
  return { ...commit, effects: [{ kind: 'failed', reason, httpStatus }, ...kept] }
}

async function compareFetched(
  pageFetch: PageFetch,
  commit: TaskCommit,
  ending: Fetched,
): Promise<TaskCommit> {
  const { version } = pageFetch.baseline
  const records = toJson(ending.records ?? [])
  const hadLinks = version?.basis.links === 'followed' || version?.basis.links === 'hidden'
  // A listing's next page may be among its links, whether or not a run ever got there.
  const isListing =
    pageFetch.context.options.rules.extract?.each !== undefined && Boolean(ending.records?.length)
  const links = (hadLinks || isListing) && ending.basis.links === 'nofollow' ? 'hidden' : ending.basis.links
  const { storedAt } = ending
  const now = {
    records,
    basis: Object.assign({}, ending.basis, {
      links,
      storedAt,
      count: ending.records?.length ?? 0,
      digest: keyOf(records),
    }),
  }
  const reread = version && (await readAgain(pageFetch, version, now, ending.twin))

  const judgement = judgeFetch(pageFetch, ending, reread)
  switch (judgement.kind) {
    case 'bad_response':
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
        basis: { doubt, ...now.basis },
      })
      if (judgement.kind === 'unsure')
        finding.warnings.unshift({ code: judgement.code, message: judgement.message })
      // A listing may have shrunk, but a notice in place of a page looks the same. The next run decides.
      const isLastPage =
        pageFetch.context.request.state.paging && commit.effects.some(({ kind }) => kind === 'end_listing')
      if (isLastPage && now.basis.count === 0 && !links && (version?.count || hadLinks))
        finding.warnings.push(NOW_EMPTY)
      return { finding, ...commit }
    }
  }
}

async function compared(pageFetch: PageFetch, commit: TaskCommit, ending: PageEnding): Promise<TaskCommit> {
  try {
    if (ending.kind === 'fetched') return await compareFetched(pageFetch, commit, ending)
    return { ...commit, finding: await findGone(pageFetch) }
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
    const httpStatus = 'httpStatus' in ending ? ending.httpStatus : null
    return failed(commit, { code: 'too_complex', message: error.message }, httpStatus)
  }
}

/**
 * How to compare a commit's page with what its series knows, or undefined if it says nothing of a page.
 * The records are compared in reading threads, and before the transaction. That may fail the page,
 * so `onCompared` is told what is to be committed.
 */
export function comparisonOf(
  context: RequestContext,
  commit: TaskCommit,
  onCompared: (commit: TaskCommit) => void,
): (() => Promise<Plan>) | undefined {
  const { run } = context.job
  const ending = commit.effects.find(endsPage)
  if (!run || !ending || ending.kind === 'reextracted' || !(ending.kind === 'fetched' || saysGone(ending)))
    return undefined

  return async () => {
    const pageFetch = { context, run, at: commit.at, ...(await takeBaseline(context, run)) }
    const records = (ending.kind === 'fetched' && ending.records) || []
    const { count = 0, bytes = 0 } = pageFetch.baseline.version ?? {}
    return {
      isLarge: Math.max(records.length, count) > LARGE_PAGE || Math.max(sizeOf(records), bytes) > SMALL_BYTES,
      async compare() {
        const outcome = await compared(pageFetch, commit, ending)
        onCompared(outcome)
        return outcome
      },
    }
  }
}
