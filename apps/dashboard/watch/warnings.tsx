import type { ReactNode } from 'react'
import type { HealthWarning, Job } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'
import { Notice } from '../ui/notice.tsx'
import { counted, whole } from '../words/numbers.ts'
import { withoutCalls } from '../words/reasons.ts'
import { SuggestedRepair } from './repair.tsx'
import { warningTitle } from './warning-words.ts'
import './watch.css'

interface Source {
  series: string
  /** The job that the warnings are of. Without it, they are the series' open ones. */
  job?: Job
  /** The job whose fields and pages the warnings link to. */
  runId?: string
}

interface Props extends Source {
  warnings: HealthWarning[]
  /** All that there are, where `warnings` has only the first. */
  total?: number
}

const SHOWN_OPEN = 2

function Offer({ warning, series, job }: Source & { warning: HealthWarning }): ReactNode {
  const { code, host, field, suggestion, noSuggestion } = warning
  if (code === 'field_not_found')
    return <p>No rule can be suggested, since there is no earlier value to look for.</p>
  if (code !== 'field_empty' || host === null) return null
  if (suggestion) return <SuggestedRepair {...{ series, job, host, field, suggestion }} />
  if (noSuggestion?.code === 'not_tried')
    return <p>A rule has not been looked for yet, since other warnings came first.</p>
  return <p>{noSuggestion?.message ?? 'Looking for a rule that repairs it…'}</p>
}

function Warning({ warning, ...source }: Source & { warning: HealthWarning }): ReactNode {
  const id = source.job?.id ?? source.runId
  const [tab, things] = warning.field
    ? ['fields', 'fields']
    : warning.code === 'pages_left'
      ? ['missed', 'links']
      : ['pages', 'pages']
  const outcome = warning.code.endsWith('_unsure') ? 'warned' : undefined
  const query = tab === 'pages' ? { q: warning.host ?? undefined, outcome } : undefined
  return (
    <Notice tone="warn" title={warningTitle(warning)}>
      <div className="stack tight">
        <p>
          {withoutCalls(warning.message)}{' '}
          {id && <a href={linkTo(['jobs', id, tab], query)}>See the {things}</a>}
        </p>
        <Offer warning={warning} {...source} />
      </div>
    </Notice>
  )
}

/** Each warning with its repair. Only the first are open, so that many do not bury the rest of the screen. */
export function Warnings({ warnings, total = warnings.length, ...source }: Props): ReactNode {
  if (warnings.length === 0) return null
  const notices = warnings.map((warning, index) => (
    <Warning key={`${index} ${warning.host} ${warning.field}`} warning={warning} {...source} />
  ))
  return (
    <section className="warnings stack" aria-label="Warnings">
      {notices.slice(0, SHOWN_OPEN)}
      {total > SHOWN_OPEN && (
        <details>
          <summary>{counted(total - SHOWN_OPEN, 'more warning')}</summary>
          <div className="stack">
            {notices.slice(SHOWN_OPEN)}
            {total > warnings.length && (
              <p className="quiet">
                These are the first {whole(warnings.length)} of {whole(total)}, by host.
              </p>
            )}
          </div>
        </details>
      )}
    </section>
  )
}
