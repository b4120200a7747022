import { hostOf } from '../../host-name.ts'
import { addTallies } from '../../jobs/health.ts'
import { isNotFound } from '../../jobs/outcomes.ts'
import { wasRequested } from '../../jobs/task.ts'
import { countersAt, announce, count, countRecords, noteReason, type JobUpdate } from './job-update.ts'
import { noteBrokenListing } from './listings.ts'
import { fetchTimeOf, isWhole, type EndedPage } from './pages.ts'

/** Whether "not found" is all there is to know of a failed page, so that the job has missed nothing. */
function isWithdrawn({ task, ending, finding }: EndedPage): boolean {
  if (ending.kind !== 'failed' || !isNotFound(ending.reason, ending.httpStatus)) return false
  // A listing goes on behind a further page.
  if ((task.state.paging?.pageNumber ?? 1) > 1) return false
  // A start URL that was never there may be mistyped.
  return (task.state.depth ?? 0) > 0 || finding?.change === 'gone' || ending.httpStatus === 410
}

function countEnding(update: JobUpdate, page: EndedPage): void {
  const { task, ending, url, wasPaged } = page
  const host = hostOf(url)
  count(update, host, 'pending', -1)
  if (ending.kind === 'fetched' || ending.kind === 'reextracted') {
    count(update, host, 'fetched', 1)
    const { job } = update
    if (ending.kind === 'reextracted') job.health = addTallies(job.health, ending.tallies)
    if (!isWhole(ending)) countersAt(update, host).findings.isNotWhole = true
    return
  }
  count(update, host, ending.kind, 1)
  const { reason } = ending
  const isWall = reason.code === 'wall' || reason.code === 'host_blocked'
  noteReason(update, isWall ? hostOf(task.url) : host, reason)
  if (ending.kind === 'failed' && !isWall) {
    const counters = countersAt(update, host)
    counters.trouble = isWithdrawn(page) ? (counters.trouble ?? { isNotFound: true, ...reason }) : reason
  }
  if (!wasPaged) noteBrokenListing(update, task, ending)
  if (ending.kind === 'skipped' && ending.httpStatus === null && !wasRequested(task))
    count(update, host, 'admitted', -1)
}

function countFinding(update: JobUpdate, { ending, finding, url }: EndedPage): void {
  if (!finding) return
  const { job } = update
  const { change, tallies, writes, warnings } = finding
  const { findings } = countersAt(update, hostOf(url))
  if (change) job[change]++
  if (change !== 'gone' && finding.version?.basis.links === 'hidden') findings.isNofollow = true
  if (warnings.some(({ code }) => code !== 'not_compared')) findings.unsure = (findings.unsure ?? 0) + 1
  if (!tallies || ending.kind !== 'fetched') return
  if (ending.warnings.some(({ code }) => code === 'unsure_value' || code === 'cut_value'))
    findings.unsureValues = (findings.unsureValues ?? 0) + 1
  job.health = addTallies(job.health, tallies)
  findings.fields = addTallies(findings.fields ?? {}, tallies)
  const seen = ending.records?.length ?? 0
  const changes = writes?.changes[job.id] ?? {}
  countRecords(update, { seen, ...changes })
  findings.seen = (findings.seen ?? 0) + seen
  findings.arrived = (findings.arrived ?? 0) + (changes.new ?? 0) + (changes.back ?? 0)
}

function announceChange(update: JobUpdate, page: EndedPage): void {
  const { task, ending, finding, url } = page
  if (!finding?.isNews) return
  const records = (ending.kind === 'fetched' && ending.records) || []
  const { change, diff } = finding
  const warnings = [...finding.warnings, ...(ending.kind === 'fetched' ? ending.warnings : [])]
  const fetchedAt = new Date(Math.round(fetchTimeOf(page))).toISOString()
  const { lineage, paging } = task.state
  const place = { url, finalUrl: task.url, inputs: lineage?.inputs, pageNumber: paging?.pageNumber }
  const data = { ...place, change, diff, records, warnings, fetchedAt }
  announce(update, 'page.changed', data, task.pageId)
}

/** Adds a page that has ended to its job's counters and events. */
export function countPage(update: JobUpdate, page: EndedPage): void {
  countEnding(update, page)
  countFinding(update, page)
  announceChange(update, page)
}
