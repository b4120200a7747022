import { inSlices } from '../../jobs/in-slices.ts'
import { URLS_AT_ONCE } from '../../jobs/request.ts'
import { effectsOf, type FoundUrl, type TaskCommit } from '../../jobs/task-commit.ts'
import { urgentRank } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import type { JobFacts } from './accept.ts'
import { knownPages, ownHostOf } from './admit.ts'
import { addPage, countersAt, hasRoom, newPage, type JobUpdate, type NewPage } from './job-update.ts'

export interface FoundLink {
  page: NewPage
  row: FoundUrl['row']
  ownHost: string | null
}

async function foundIn(commits: TaskCommit[]): Promise<FoundLink[]> {
  const links = commits.flatMap((commit) =>
    effectsOf([commit], 'add_pages').flatMap(({ urls, state }) =>
      urls.map((link) => ({ link, state, commit })),
    ),
  )
  const seen = new Set<string>()
  return inSlices(links, URLS_AT_ONCE, (slice) =>
    slice.flatMap(({ link: { url, closed, carried, row, growth, sentUrl }, state, commit }): FoundLink[] => {
      if (seen.has(row?.pageKey ?? url)) return []
      seen.add(row?.pageKey ?? url)
      const own =
        carried || row ? { ...state, lineage: { ...state.lineage, carried, label: row?.label } } : state
      // A search's links are followed while it is still the session's search, and a row's while that row is open.
      const rank = state.search && urgentRank(state.search.row ? (state.depth ?? 0) : 0)
      const request = { url, state: Object.assign({}, own, { growth, sentUrl }) }
      const page = { reason: closed ?? undefined, rank, ...newPage(request) }
      return [{ page, row, ownHost: ownHostOf(commit) }]
    }),
  )
}

/**
 * A link such as `/case?row=0` leads to another thing on each page of results. So where the job has its URL from a row
 * with other text, it is a page of its own.
 */
function asOwnPage({ page, row }: FoundLink, known: Map<string, string | null>): NewPage {
  const label = known.get(page.urlKey)
  if (!row || !label || label === row.label) return page
  return { ...page, urlKey: row.pageKey, state: { ...page.state, pageKey: row.pageKey } }
}

/** Most links lead to pages that the job has. It never loses those, so they are sorted out before it is locked. */
export async function findNewLinks(sql: Sql, job: JobFacts, commits: TaskCommit[]): Promise<FoundLink[]> {
  const found = await foundIn(commits)
  if (found.length === 0) return []
  // A retry opens a search's rows again, since what failed may lie beyond one.
  const withEarlierJobs = job.kind === 'retry' && !found.some(({ row }) => row)
  const keys = found.map(({ page }) => page.urlKey)
  const known = await knownPages(sql, job, keys, withEarlierJobs)
  return found.filter(({ page, row }) => row ?? !known.has(page.urlKey))
}

/** Gives links their rows, in the order found, until the caps are reached. Their hosts' counters must be loaded. */
export async function admitLinks(sql: Sql, update: JobUpdate, found: FoundLink[]): Promise<void> {
  if (found.length === 0) return
  const keys = found.flatMap(({ page, row }) => (row ? [page.urlKey, row.pageKey] : page.urlKey))
  // Another commit may have added some since `findNewLinks`.
  const known = await knownPages(sql, update.job, keys, false)
  for (const link of found) {
    const page = asOwnPage(link, known)
    if (known.has(page.urlKey)) continue
    known.set(page.urlKey, link.row?.label ?? null)
    if (hasRoom(update, page.host)) addPage(update, page, link.ownHost)
    else if (!page.reason) countersAt(update, page.host).capped = true
  }
}
