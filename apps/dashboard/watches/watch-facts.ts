import { hasEnded, type Series } from '../../client/index.ts'
import { isMoving } from '../jobs/job-facts.ts'
import type { Tone } from '../ui/badge.tsx'
import { counted } from '../words/numbers.ts'
import { reasonTitle, sentenceCase } from '../words/reasons.ts'

export type LastRun = NonNullable<Series['lastRun']>

/** The schedule that is due soonest, or else a paused one. */
export function nextDue({ schedules }: Series): Series['schedules'][number] | undefined {
  const due = schedules.filter(({ nextRunAt }) => nextRunAt)
  return due.toSorted((a, b) => a.nextRunAt!.localeCompare(b.nextRunAt!))[0] ?? schedules[0]
}

export function isFirstRun({ lastRunDoubts = [] }: Series): boolean {
  return lastRunDoubts.includes('first_run')
}

/** Whether the last run would have found any change. A later run that did not start takes nothing from it. */
function couldTell({ lastRun, lastRunDoubts, attention, isConverting }: Series): boolean {
  const isSound = lastRunDoubts?.length === 0 && attention.every((code) => code === 'run_missed')
  return lastRun?.status === 'completed' && isSound && !isConverting
}

/** Green is only for a run that could tell what changed. */
export function stateOf(watch: Series): { tone: Tone; words: string } {
  const { lastRun, attention } = watch
  if (lastRun && isMoving(lastRun)) return { tone: 'info', words: sentenceCase(lastRun.status) }
  if (lastRun?.status === 'blocked' || lastRun?.status === 'failed')
    return { tone: 'bad', words: sentenceCase(lastRun.status) }
  if (attention.length > 0) return { tone: 'warn', words: 'Needs attention' }
  if (!lastRun) return { tone: 'neutral', words: 'No runs' }
  if (lastRun.status === 'paused') return { tone: 'warn', words: 'Run paused' }
  if (lastRun.status === 'cancelled') return { tone: 'neutral', words: 'Cancelled' }
  if (couldTell(watch)) return { tone: 'good', words: 'Completed' }
  return { tone: 'neutral', words: isFirstRun(watch) ? 'First run' : 'Finished' }
}

/** A watch that reads no fields has no records, and its pages are compared instead. */
export function changeCounts(
  { fields }: Series,
  { records, counts }: LastRun,
): [kind: string, count: number][] {
  const { changed, new: added, gone, back } = fields.length > 0 ? records : { ...counts, back: 0 }
  return Object.entries({ changed, new: added, gone, back }).filter(([, count]) => count > 0)
}

/** What to say of the last run, besides its counts of changes. */
export function findingOf(watch: Series): string | null {
  const { lastRun, fields, isConverting } = watch
  if (!lastRun) return watch.hosts > 0 ? 'Its runs are no longer stored' : 'It has not run yet'
  if (!hasEnded(lastRun)) return 'The run has not ended'
  if (isFirstRun(watch)) {
    const found =
      fields.length > 0 ? counted(lastRun.records.seen, 'record') : counted(lastRun.counts.fetched, 'page')
    return `The first run found ${found}. Changes show from the next.`
  }
  if (changeCounts(watch, lastRun).length > 0) return couldTell(watch) ? null : 'There may be more'
  if (isConverting) return 'Older history is still being converted'
  if (lastRun.kind === 'retry') return 'The last run was a retry of some pages only'
  if (lastRun.counts.fetched === 0) return 'The last run could not tell what changed'
  if (!couldTell(watch)) return 'The last run found no change, but may have missed some'
  return lastRun.counts.changed + lastRun.counts.new > 0
    ? 'No record changed in the last run'
    : 'Nothing changed in the last run'
}

/** Why the watch's runs need attention, in a few words each. */
export function runTroubles({ lastRun, attention }: Series): string[] {
  const troubles = attention.includes('run_missed') ? ['A run was due and did not start'] : []
  if (!attention.includes('run_not_whole')) return troubles
  return [whyNotWhole(lastRun), ...troubles]
}

function whyNotWhole(run: LastRun | null): string {
  const earlier = 'An earlier run was not complete'
  if (!run || run.status === 'cancelled') return earlier
  const { reason, incompleteHosts: count, firstIncompleteHost: host } = run
  const where = host && (count > 1 ? `${host} and ${counted(count - 1, 'more host')}` : host)
  if (reason) return reasonTitle(reason.code) + (where ? ` (${where})` : '')
  return where ? `Records may be missing at ${where}` : earlier
}
