import { isAboutTrouble, nameOf, type Alert, type AlertData } from '../../core/alerts/alert.ts'
import { blamesItem, isUnreachable, shrinking } from '../../core/failed-batches.ts'
import { endedRun, type EndedRun } from '../../core/store/alerts/ended-run.ts'
import { matchSlice, SLICE_CHANGES } from '../../core/store/alerts/matches.ts'
import type { AlertMessage } from '../../core/store/alerts/outbox.ts'
import { claimAlerts, finishAlerts, releaseClaim, renewClaim } from '../../core/store/alerts/pending.ts'
import type { ChangeView } from '../../core/store/queries/changes.ts'
import type { Store } from '../../core/store/store.ts'

type Source = Pick<Store, 'database' | 'clock'>

interface Draft extends AlertMessage {
  bytes: number
}

const MOST_CHANGES = 1000
/** Many servers refuse a body of over 1 MB. */
const MOST_BYTES = 900_000
const GIVE_UP_AFTER_MS = 3_600_000

const NOT_CHECKED = {
  code: 'incomplete',
  message: "Not all of the run's changes could be checked for this alert. Look at the job's changes.",
}

function draftOf(alert: Alert, { id, name, scheduleId, series, trouble }: EndedRun): Draft {
  const { channel, when } = alert
  const data: AlertData = {
    alert: nameOf(alert),
    when,
    jobId: id,
    scheduleId,
    series,
    name,
    count: 0,
    changes: [],
    trouble: isAboutTrouble(when) ? trouble : [],
  }
  return { channel, data, bytes: 0 }
}

function addChanges(draft: Draft, changes: ChangeView[]): void {
  const { data } = draft
  data.count += changes.length
  for (const change of changes) {
    if (data.changes.length === MOST_CHANGES) return
    const bytes = Buffer.byteLength(JSON.stringify(change))
    if (draft.bytes + bytes > MOST_BYTES) continue
    draft.bytes += bytes
    data.changes.push({ ...change, at: change.at.toISOString() })
  }
}

/** A message for each of the run's alerts, also for those that found nothing. Null if the worker is stopping. */
async function draftMessages(
  { database, clock }: Source,
  run: EndedRun,
  signal?: AbortSignal,
): Promise<Draft[] | null> {
  const drafts = (run.spec.alerts ?? []).map((alert) => draftOf(alert, run))
  const onRecords = drafts.filter(({ data }) => !isAboutTrouble(data.when))
  const whens = onRecords.map(({ data }) => data.when)
  if (whens.length === 0) return drafts
  let cursor: string | undefined
  while (!signal?.aborted) {
    try {
      const { fired, nextCursor } = await shrinking(SLICE_CHANGES, (limit) =>
        matchSlice(database, run.series, whens, { jobId: run.id, limit, cursor }),
      )
      for (const [index, draft] of onRecords.entries()) addChanges(draft, fired[index] ?? [])
      if (nextCursor === null) return drafts
      cursor = nextCursor
    } catch (error) {
      const isLate = clock.now() - (run.finishedAt?.getTime() ?? 0) > GIVE_UP_AFTER_MS
      if (!isLate || !(await blamesItem(database, error))) throw error
      for (const { data } of onRecords) data.trouble = [NOT_CHECKED]
      return drafts
    }
    await renewClaim(database, run.id, clock.now())
  }
  return null
}

async function makeAlertsOf(source: Source, jobId: string, signal?: AbortSignal): Promise<void> {
  const { database, clock } = source
  const run = await endedRun(database, jobId)
  const messages = run ? await draftMessages(source, run, signal) : []
  await (messages ? finishAlerts(database, jobId, messages, clock.now()) : releaseClaim(database, jobId))
}

/** Puts the alerts of the jobs that have ended into the outbox. */
export async function makeAlerts(source: Source, signal?: AbortSignal): Promise<void> {
  const { database, clock } = source
  const failures = new Map<string, unknown>()
  while (!signal?.aborted) {
    const jobId = await claimAlerts(database, clock.now())
    if (jobId === undefined) break
    if (failures.has(jobId)) continue
    try {
      await makeAlertsOf(source, jobId, signal)
    } catch (error) {
      if (isUnreachable(error)) throw error
      failures.set(jobId, error)
      // A slow failure outlasts its claim, and would then be first again for ever.
      await renewClaim(database, jobId, clock.now())
    }
  }
  for (const error of failures.values()) throw error
}
