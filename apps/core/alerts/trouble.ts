import type { Reason } from '../jobs/outcomes.ts'
import type { Row } from '../store/db/models.ts'
import { figure } from '../words.ts'

type EndedJob = Pick<Row<'Job'>, 'status' | 'reason' | 'warnings' | 'warningCount'>

/** The first of the hosts where a run may have missed records, and the number of all such hosts. */
export interface Gaps {
  first: { host: string; gap: Reason<string> }[]
  count: number
}

function andMore(code: string, count: number, words: string): Reason<string>[] {
  return count > 0 ? [{ code, message: `${words}: ${figure(count)}.` }] : []
}

/** What a person should be told of a run that has ended. Empty if all is well. */
export function troubleOf(job: EndedJob, gaps: Gaps): Reason<string>[] {
  const { status, reason, warningCount } = job
  const warnings = job.warnings ?? []
  const wasStopped = status === 'blocked' || status === 'failed'
  return [
    ...(wasStopped
      ? [{ code: status, message: `The run ended as ${status}. ${reason?.message ?? ''}`.trim() }]
      : []),
    ...gaps.first.map(({ host, gap }) => ({
      code: 'incomplete',
      message: `The run is incomplete at ${host}. ${gap.message}`,
    })),
    ...andMore('incomplete', gaps.count - gaps.first.length, 'Other hosts where the run is incomplete'),
    ...warnings.map(({ host, message }) => ({
      code: 'warning',
      message: host && !message.includes(host) ? `${host}: ${message}` : message,
    })),
    ...andMore('warning', warningCount - warnings.length, "Other warnings in the job's health"),
  ]
}
