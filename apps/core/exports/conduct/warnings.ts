import type { Reason } from '../../jobs/outcomes.ts'
import type { Row } from '../../store/db/models.ts'
import type { ReportScope } from '../../store/queries/conduct.ts'
import { figure } from '../../words.ts'
import type { Audit } from '../audit.ts'

export const REPORT_WARNINGS = ['log_not_whole', 'possibly_sent', 'older_requests', 'hosts_left_out'] as const

export type ReportWarning = Reason<(typeof REPORT_WARNINGS)[number]>

type Cut = Row<'LogCut'>

export const CUT_CAUSES: Record<Cut['cause'], string> = {
  upgrade: "Until the upgrade at that time, a job's requests were deleted with it.",
  retention: 'Retention has deleted older requests.',
}

function notWhole({ at, cause }: Cut, consequence: string): ReportWarning {
  const message = `The request log is whole only from ${at.toISOString()}. ${CUT_CAUSES[cause]} ${consequence}`
  return { code: 'log_not_whole', message }
}

function possiblySent(hosts: Audit[]): ReportWarning[] {
  const count = hosts.reduce((sum, host) => sum + host.possiblySentCount, 0)
  if (count === 0) return []
  const message =
    `A lost worker may have sent ${figure(count)} more ${count === 1 ? 'request' : 'requests'}. ` +
    'Such requests are listed as possibly sent, and are neither counted nor checked.'
  return [{ code: 'possibly_sent', message }]
}

function older(hosts: Audit[], unknown: string): ReportWarning[] {
  const count = hosts.reduce((sum, host) => sum + host.olderRequests, 0)
  if (count === 0) return []
  const message =
    `An earlier release logged ${figure(count)} of these requests. Their entries do not say ${unknown}, ` +
    'and each is checked against its own host alone, even if that shared a lane.'
  return [{ code: 'older_requests', message }]
}

export function jobWarnings(hosts: Audit[], cut: Cut | null): ReportWarning[] {
  const isCut = cut && hosts.some(({ firstRequestAt }) => firstRequestAt && firstRequestAt < cut.at)
  const consequence = "This job's own are all there, but some that they would be checked against may be gone."
  return [
    ...(isCut ? [notWhole(cut, consequence)] : []),
    ...possiblySent(hosts),
    ...older(hosts, 'whether a page was rendered or a form was sent by GET'),
  ]
}

export function periodWarnings(
  hosts: Audit[],
  cut: Cut | null,
  { host, from, after }: ReportScope,
  nextAfter: string | null,
): ReportWarning[] {
  const isCut = cut && (!from || from < cut.at)
  const warnings = [
    ...(isCut ? [notWhole(cut, 'This report starts before then, so it may lack requests.')] : []),
    ...possiblySent(hosts),
    ...older(
      hosts,
      'what personal data was removed, or whether a page was rendered or a form was sent by GET',
    ),
  ]
  if (nextAfter === null && (host || !after)) return warnings
  const range = [after ? `after ${after}` : [], nextAfter ? `up to ${nextAfter}` : []].flat().join(' and ')
  const next = nextAfter ? ` For the next hosts, ask again with after=${nextAfter}.` : ''
  const message = `This report and its totals cover only the hosts ${range}, in order of name.${next}`
  return [...warnings, { code: 'hosts_left_out', message }]
}
