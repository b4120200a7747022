import type { HostConduct, PeriodReport, ReportWarning } from '../../client/index.ts'
import { counted, duration, whole } from '../words/numbers.ts'
import { moment } from '../words/times.ts'

type Totals = Pick<PeriodReport, 'requests' | 'breachCount' | 'warnings'> & {
  hosts: { requests: number; uncheckedRequests: number }[]
}

export interface VerdictWords {
  tone: 'good' | 'warn' | 'bad' | 'neutral'
  title: string
  basis: string
}

/** It is green only if every request is in the log and was checked. */
export function verdictOf({ requests, breachCount, warnings, hosts }: Totals): VerdictWords {
  if (requests === 0) return { tone: 'neutral', title: 'The log has no request to report on', basis: '' }
  const asked = hosts.filter((host) => host.requests > 0)
  const scope = `in ${counted(requests, 'request')} to ${counted(asked.length, 'host')}`
  const unchecked = hosts.reduce((sum, host) => sum + host.uncheckedRequests, 0)
  const doubts = [
    unchecked > 0 && `${counted(unchecked, 'request')} could not be checked against robots.txt.`,
    warnings.length > 0 && 'The report is not whole, as it says below.',
  ].filter(Boolean)
  const basis = doubts.join(' ') || 'Checked against the request log.'
  if (breachCount > 0)
    return { tone: 'bad', title: `${counted(breachCount, 'breach', 'breaches')} ${scope}`, basis }
  return doubts.length > 0
    ? { tone: 'warn', title: `No breach found ${scope}`, basis }
    : { tone: 'good', title: `No breach ${scope}`, basis }
}

/** A wait is measured up to the next request, so one that has not ended is not in the sum. */
export function refusalWords(
  host: Pick<HostConduct, 'refusalCount' | 'refusals' | 'waitedAfterRefusalsMs'>,
): string {
  const { refusalCount: count, refusals, waitedAfterRefusalsMs } = host
  if (count === 0) return 'None'
  if (count === 1 && refusals[0]?.waitedMs === null) return '1, with no later request in this report'
  return `${whole(count)}, followed by ${duration(waitedAfterRefusalsMs)} of waiting`
}

/** With times as the dashboard writes them, and without the advice on the next call. */
export function warningWords({ message }: ReportWarning): string {
  return message
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/, (time) => moment(time))
    .replace(/ For the next hosts, .*/, '')
}
