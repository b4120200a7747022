import type { PageWarning } from '../../jobs/outcomes.ts'
import { pageOf, requestKey } from '../../jobs/request.ts'
import { endsPage, type Finding, type NewSnapshot, type PageEnding } from '../../jobs/task-commit.ts'
import type { Task } from '../../jobs/task.ts'
import { outdateSnapshots } from '../bodies/recent-snapshots.ts'
import { saveSnapshots } from '../bodies/snapshots.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'
import { withEarlierJobs } from '../jobs/earlier-jobs.ts'
import { savePageVersions, type SeenVersion } from '../records/baselines.ts'
import { saveRecordWrites, type HostWrites } from '../records/save-records.ts'
import { saveSeriesPages, type SeenPage } from '../records/series-pages.ts'
import type { Accepted, JobFacts } from './accept.ts'

export interface EndedPage {
  job: JobFacts
  task: Task
  ending: PageEnding
  finding: Finding | undefined
  url: string
  pageKey?: string
  urlKey: string
  finalUrl: string | null
  /** Its listing was carried on or ended, although the page itself may have been skipped. */
  wasPaged: boolean
  at: number
}

const MAY_HIDE_RECORDS: PageWarning['code'][] = ['not_whole', 'no_text', 'form_returned', 'erased']

type SnapshotIds = Map<NewSnapshot, string>

function snapshotIdOf({ ending }: EndedPage, snapshotIds: SnapshotIds): string | null {
  const snapshot = ending.kind === 'fetched' ? ending.snapshot : null
  return snapshot && (snapshot.id ?? snapshotIds.get(snapshot) ?? null)
}

export function isWhole({ warnings }: { warnings: PageWarning[] }): boolean {
  return !warnings.some(({ code }) => MAY_HIDE_RECORDS.includes(code))
}

/** When the site sent what the page was read from. */
export function fetchTimeOf({ ending, at }: EndedPage): number {
  return (ending.kind === 'fetched' && ending.storedAt) || at
}

/** The job whose page has the meta. A retry may lack the start entry that a found listing takes its meta from. */
async function jobWithMeta(sql: Sql, page: EndedPage): Promise<string> {
  const { job } = page
  const metaKey = page.finding?.page?.metaKey
  if (job.kind !== 'retry' || !metaKey || metaKey === page.urlKey) return job.id
  const { rows } = await sql.query<{ id: string }>(
    `SELECT job_id AS id FROM pages WHERE job_id = ANY(${withEarlierJobs('$1')}) AND url_key = $2
     ORDER BY job_id DESC LIMIT 1`,
    [job.id, metaKey],
  )
  return rows[0]?.id ?? job.id
}

/** Writes what the pages mean for their series. */
async function saveFindings(sql: Sql, pages: EndedPage[], snapshotIds: SnapshotIds): Promise<void> {
  const versions: SeenVersion[] = []
  const recordWrites: HostWrites[] = []
  const seenPages: SeenPage[] = []
  for (const page of pages) {
    const { finding, url, pageKey, urlKey, at, job } = page
    if (!finding) continue
    const { id: seriesHostId, series } = finding.seriesHost
    const { version, writes } = finding
    if (version) versions.push({ series, url, pageKey, ...version })
    if (writes)
      recordWrites.push({ series, seriesHostId, snapshotId: snapshotIdOf(page, snapshotIds), urlKey, writes })
    if (!finding.page) continue
    const jobId = await jobWithMeta(sql, page)
    const isScheduled = job.scheduleId !== null
    seenPages.push({ seriesHostId, url, urlKey, lastSeenAt: at, jobId, isScheduled, ...finding.page })
  }
  await savePageVersions(sql, versions)
  await saveRecordWrites(sql, recordWrites)
  await saveSeriesPages(sql, seenPages)
}

function pageRow(page: EndedPage, snapshotIds: SnapshotIds): object {
  const { task, ending, finding, finalUrl, at } = page
  const row = { id: task.pageId, finalUrl, change: finding?.change }
  switch (ending.kind) {
    case 'fetched': {
      const warnings = [...(finding?.warnings ?? []), ...ending.warnings]
      return {
        outcome: 'fetched',
        httpStatus: ending.httpStatus,
        snapshotId: snapshotIdOf(page, snapshotIds),
        stateId: finding?.version?.id,
        diff: finding?.diff.length ? finding.diff : null,
        records: finding?.isReordered ? ending.records : null,
        warnings: warnings.length > 0 ? warnings : null,
        fromSnapshot: ending.storedAt !== undefined,
        at: fetchTimeOf(page),
        ...row,
      }
    }
    case 'reextracted':
      return { outcome: 'fetched', ...row, ...ending }
    default:
      return {
        outcome: ending.kind,
        httpStatus: ending.httpStatus,
        at: ending.httpStatus && at,
        ...row,
        ...ending.reason,
      }
  }
}

/** Writes the pages that the commits ended, with their snapshots and their records. */
export async function savePages(sql: Sql, accepted: Accepted[]): Promise<EndedPage[]> {
  const pages = accepted.flatMap(({ commit, job }): EndedPage[] => {
    const task = commit.consumes
    const ending = commit.effects.find(endsPage)
    if (!task || !ending) return []
    const { url, pageKey } = pageOf(task)
    const { finding, at } = commit
    const finalUrl = task.url === url ? null : task.url
    const wasPaged = commit.effects.some(({ kind }) => kind === 'add_next_page' || kind === 'end_listing')
    return [
      {
        job,
        task,
        ending,
        finding,
        url,
        pageKey,
        urlKey: requestKey({ url, pageKey }),
        finalUrl,
        wasPaged,
        at,
      },
    ]
  })
  await outdateSnapshots(
    sql,
    accepted.map(({ commit }) => commit),
  )
  if (pages.length === 0) return []

  const snapshotIds = await saveSnapshots(
    sql,
    pages.flatMap(({ ending, at }) => {
      if (ending.kind !== 'fetched' || !ending.snapshot || ending.snapshot.id) return []
      // A job that read it from the snapshot would not be told what is missing.
      return { snapshot: ending.snapshot, at, mayStandIn: isWhole(ending) }
    }),
  )
  await saveFindings(sql, pages, snapshotIds)

  // A re-extracted page keeps the status and time of the fetch that it was read from.
  await sql.query(
    `UPDATE pages p
     SET outcome = e.outcome, reason_code = e.code, reason_message = e.message, final_url = e."finalUrl",
         change = e.change, diff = e.diff, state_id = e."stateId", records = e.records, snapshot_id = e."snapshotId",
         warnings = e.warnings, from_snapshot = e."fromSnapshot" IS TRUE,
         http_status = coalesce(e."httpStatus", p.http_status), fetched_at = coalesce(${timestamp('e.at')}, p.fetched_at)
     FROM json_to_recordset($1) AS e(id bigint, outcome text, code text, message text, "finalUrl" text, change text,
       diff json, warnings json, "stateId" uuid, records json, "snapshotId" uuid, "httpStatus" int, at float8,
       "fromSnapshot" bool)
     WHERE p.id = e.id`,
    [toJson(pages.map((page) => pageRow(page, snapshotIds)))],
  )
  return pages
}
