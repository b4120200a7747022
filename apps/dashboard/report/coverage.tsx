import type { ReactNode } from 'react'
import type { PeriodReport } from '../../client/index.ts'
import { Card } from '../ui/card.tsx'
import { Facts } from '../ui/facts.tsx'
import { moment } from '../words/times.ts'

const IN_UTC = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long', timeZone: 'UTC' })

const CUTS = {
  upgrade: 'Before that upgrade, a job’s requests were deleted with it.',
  retention: 'Older requests have been deleted by age.',
}

function Period({ report: { from, to } }: { report: PeriodReport }): ReactNode {
  const words = (format: (time: string) => string): string =>
    `${from ? format(from) : 'The start of the log'} to ${to ? format(to) : 'now'}`
  const inUtc = words((time) => IN_UTC.format(new Date(time)))
  const local = words(moment)
  return (
    <>
      <p>{inUtc}</p>
      {local !== inUtc && <p className="quiet small">In your time zone: {local}</p>}
    </>
  )
}

export function Coverage({ report }: { report: PeriodReport }): ReactNode {
  const { logWholeSince, logCutBy } = report
  const since =
    logWholeSince && logCutBy
      ? `${moment(logWholeSince)}. ${CUTS[logCutBy]}`
      : 'The first request that this service sent.'
  return (
    <Card title="What the report covers">
      <Facts
        facts={[
          ['Period', <Period key="period" report={report} />],
          [
            'Requests',
            `Those of every job, deleted ones too, and of site checks, at ${report.host ?? 'any host'}.`,
          ],
          ['Log whole since', `${since} It can lack a request that was under way when a worker was lost.`],
          ['Checked for', 'Pauses, one request at a time, holds such as Retry-After, and robots.txt.'],
          ['Made', moment(report.generatedAt)],
        ]}
      />
    </Card>
  )
}
