import type { ExtractRules } from '../reading/extract/rules.ts'
import { figure } from '../words.ts'
import { judgeFields, type HealthWarning, type HealthyTallies } from './health.ts'
import type { HostFindings } from './host-notes.ts'

export interface HostHealth {
  healthy: HealthyTallies
  warnings: HealthWarning[]
}

/** A host as its series last judged it, and what a run found there. */
export interface HostEvidence extends HostHealth {
  host: string
  fetched: number
  findings: HostFindings
  /** Records whose copies differ. */
  differing: number
  /** Missing records that wait for the next complete run. */
  waiting: number
  /** Pages that earlier runs fetched, and whose links this run was the first to leave. */
  left: number
}

function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** A warning stays open until a run has had the chance to see its cause, and did not. */
export function judgeHost(evidence: HostEvidence, rules: ExtractRules[]): HostHealth {
  const hasRules = rules.length > 0
  const { host, fetched, findings, differing, waiting, left } = evidence
  const open = (code: HealthWarning['code']): HealthWarning[] =>
    evidence.warnings.filter((one) => one.code === code)
  const warning = (code: HealthWarning['code'], count: number, message: string): HealthWarning[] =>
    count > 0 ? [{ code, host, field: '', message }] : []

  const { healthy, warnings } =
    hasRules && findings.fields
      ? judgeFields(host, findings.fields, evidence.healthy, rules)
      : {
          healthy: evidence.healthy,
          warnings: hasRules || fetched === 0 ? [...open('field_empty'), ...open('field_not_found')] : [],
        }
  const { unsure = 0, unsureValues = 0 } = findings
  const copies = warning(
    'copies_differ',
    differing,
    `${counted(differing, 'record')} at ${host} had copies with different fields in one run, and only one copy counts. ` +
      'If they are different things, choose another extract.key, or set extract.keyScope to "page".',
  )
  const pages = warning(
    'pages_unsure',
    unsure,
    `${counted(unsure, 'page')} at ${host} may no longer show what was asked for. The warnings of the job's pages say which.`,
  )
  const values = warning(
    'values_unsure',
    unsureValues,
    `${counted(unsureValues, 'page')} at ${host} gave a value that is not sure or not whole. The warnings of the job's pages say which.`,
  )
  const missing = warning(
    'many_missing',
    waiting,
    `${counted(waiting, 'record')} at ${host} went missing at once, which may be a fault of the site or of the rules. ` +
      'They stay present until the next complete run agrees.',
  )
  const unwatched = warning(
    'pages_left',
    left,
    `The run left the links to ${counted(left, 'page')} at ${host} that earlier runs fetched. Records that were reached only that way are now unwatched. ` +
      "The job's left links say why. To keep a page, name its link in follow, or give its URL.",
  )
  const ofPages =
    fetched > 0
      ? [...copies, ...pages, ...values, ...unwatched]
      : [...open('copies_differ'), ...open('pages_unsure'), ...open('values_unsure')]
  return { healthy, warnings: [...missing, ...warnings, ...ofPages] }
}
