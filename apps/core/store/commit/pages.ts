import { hostOf } from '../../host-name.ts'
import { tallyRecords } from '../../jobs/health.ts'
import { endsPage, type NewSnapshot, type PageEnding } from '../../jobs/task-commit.ts'
import { sourceOf } from '../../jobs/request.ts'
import { wasRequested, type Task } from '../../jobs/task.ts'
import type { Sql } from '../db/database.ts'
import { timestamp, toJson } from '../db/rows.ts'
import type { Accepted } from './admit.ts'
import { countersAt, announce, count, noteReason, type JobUpdate } from './job-update.ts'
import { saveSnapshots } from '../bodies/snapshots.ts'
import { recordSightings, type Finding, type Sighting } from '../records/page-versions.ts'

interface EndedPage {
  update: JobUpdate
  task: Task
  ending: PageEnding
  url: string
  finalUrl: string | null
  at: number
}

function sightingOf({ update, ending, url, finalUrl, at }: EndedPage): Sighting | null {
  const where = { series: update.job.series, url, finalUrl, at }
  if (ending.kind === 'fetched')
    return { ...where, seen: { records: ending.records ?? [], basis: ending.basis } }
  const isGone =
    ending.kind === 'failed' &&
    ending.reason.code === 'http_error' &&
    [404, 410].includes(ending.httpStatus ?? 0)
  return isGone ? { ...where, seen: null } : null
}

function countEnding({ update, task, ending, url }: EndedPage): void {
  const host = hostOf(url)
  count(update, host, 'pending', -1)
  if (ending.kind === 'fetched' || ending.kind === 'reextracted') {
    count(update, host, 'fetched', 1)
    const { spec, health } = update.job
    if (spec.extract && ending.records) tallyRecords(health, spec.extract, ending.records)
    return
  }
  count(update, host, ending.kind, 1)
  const { reason } = ending
  const isWall = reason.code === 'wall' || reason.code === 'host_blocked'
  noteReason(update, isWall ? hostOf(task.url) : host, reason)
  if (ending.kind === 'failed' && !isWall) countersAt(update, host).trouble = reason
  if (ending.kind === 'skipped' && ending.httpStatus === null && !wasRequested(task))
    count(update, host, 'admitted', -1)
}

function pageRow(
  page: EndedPage,
  finding: Finding | undefined,
  snapshotIds: Map<NewSnapshot, string>,
): object {
  const { task, ending, finalUrl, at } = page
  const row = { id: task.pageId, finalUrl, change: finding?.change, stateId: finding?.versionId }
  switch (ending.kind) {
    case 'fetched': {
      const snapshotId = ending.snapshot && snapshotIds.get(ending.snapshot)
      const diff = finding?.diff.length ? finding.diff : null
      const records = finding?.isReordered ? ending.records : null
      return { ...row, outcome: 'fetched', httpStatus: ending.httpStatus, snapshotId, diff, records, at }
    }
    case 'reextracted':
      return { ...row, outcome: 'fetched', records: ending.records, snapshotId: ending.snapshotId }
    default:
      return {
        ...row,
        outcome: ending.kind,
        ...ending.reason,
        httpStatus: ending.httpStatus,
        at: ending.httpStatus && at,
      }
  }
}

/** Writes the pages that the commits ended, with their snapshots, their page versions and their events. */
export async function savePages(sql: Sql, accepted: Accepted[]): Promise<void> {
  const pages = accepted.flatMap(({ commit, update }): EndedPage[] => {
    const task = commit.consumes
    const ending = commit.effects.find(endsPage)
    if (!task || !ending) return []
    const url = sourceOf(task)
    return [{ update, task, ending, url, finalUrl: task.url === url ? null : task.url, at: commit.at }]
  })
  if (pages.length === 0) return

  const snapshotIds = await saveSnapshots(
    sql,
    pages.flatMap(({ ending, at }) =>
      ending.kind === 'fetched' && ending.snapshot ? { snapshot: ending.snapshot, at } : [],
    ),
  )
  const sighted = pages.flatMap((page) => {
    const sighting = sightingOf(page)
    return sighting ? { page, sighting } : []
  })
  const found = await recordSightings(
    sql,
    sighted.map(({ sighting }) => sighting),
  )
  const findings = new Map(sighted.map(({ page }, index) => [page, found[index]]))

  for (const page of pages) {
    countEnding(page)
    const finding = findings.get(page)
    if (finding?.change) page.update.job[finding.change]++
    if (!finding?.isNews) continue
    const { update, task, ending, url, at } = page
    const records = (ending.kind === 'fetched' && ending.records) || []
    const { change, diff } = finding
    const fetchedAt = new Date(Math.round(at)).toISOString()
    announce(
      update,
      'page.changed',
      { url, finalUrl: task.url, change, diff, records, fetchedAt },
      task.pageId,
    )
  }

  // A re-extracted page keeps the status and time of the fetch that it was read from.
  await sql.query(
    `UPDATE pages p
     SET outcome = e.outcome, reason_code = e.code, reason_message = e.message, final_url = e."finalUrl",
         change = e.change, diff = e.diff, state_id = e."stateId", records = e.records, snapshot_id = e."snapshotId",
         http_status = coalesce(e."httpStatus", p.http_status), fetched_at = coalesce(${timestamp('e.at')}, p.fetched_at)
     FROM json_to_recordset($1) AS e(id bigint, outcome text, code text, message text, "finalUrl" text, change text,
       diff json, "stateId" uuid, records json, "snapshotId" uuid, "httpStatus" int, at float8)
     WHERE p.id = e.id`,
    [toJson(pages.map((page) => pageRow(page, findings.get(page), snapshotIds)))],
  )
}
