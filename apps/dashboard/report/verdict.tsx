import type { ReactNode } from 'react'
import type { ConductReport, PeriodReport, ReportWarning } from '../../client/index.ts'
import { Notice } from '../ui/notice.tsx'
import { verdictOf, warningWords } from './verdict-words.ts'

interface Props {
  report: ConductReport | PeriodReport
  action?: ReactNode
  children?: ReactNode
}

const WARNING_TITLES: Record<ReportWarning['code'], string> = {
  log_not_whole: 'The log is not whole',
  possibly_sent: 'Some requests may be missing',
  older_requests: 'Some requests could be checked only in part',
  hosts_left_out: 'Some hosts are left out',
}

/** The verdict, with each way in which the report is not whole. */
export function Verdict({ report, action, children }: Props): ReactNode {
  const { tone, title, basis } = verdictOf(report)
  return (
    <>
      <Notice tone={tone} title={title} action={action}>
        {basis} {children}
      </Notice>
      {report.warnings.map((warning) => (
        <Notice key={warning.code} tone="warn" title={WARNING_TITLES[warning.code]}>
          {warningWords(warning)}
        </Notice>
      ))}
    </>
  )
}
