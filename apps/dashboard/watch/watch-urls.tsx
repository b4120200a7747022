import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { scheduleTitle } from '../schedules/schedule-parts.tsx'
import { linkTo, useChoice } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { Select } from '../ui/fields.tsx'
import { counted } from '../words/numbers.ts'
import { AddUrls } from './add-urls.tsx'
import { UrlList } from './url-list.tsx'

function NoSchedule({ series: { lastRun } }: { series: Series }): ReactNode {
  const actions = (
    <>
      <a className="button" href={linkTo(['new', 'schedule'])}>
        New watch
      </a>
      {lastRun && (
        <a className="button" href={jobLink(lastRun, 'pages')}>
          See the last run’s pages
        </a>
      )}
    </>
  )
  return (
    <Card isFlush>
      <Empty icon="clock" title="This watch has no schedule" actions={actions}>
        Each of its jobs brought its own URLs, so there is no list to change here.
      </Empty>
    </Card>
  )
}

export function WatchUrls({ series }: { series: Series }): ReactNode {
  const { schedules } = series
  const options = Object.fromEntries(
    schedules.map((one) => [one.id, `${scheduleTitle(one)} (${counted(one.urlCount, 'URL')})`]),
  )
  const [id, setId] = useChoice('schedule', options)
  const schedule = schedules.find((one) => one.id === id)
  if (!schedule) return <NoSchedule series={series} />
  return (
    <>
      {schedules.length > 1 && (
        <div className="brief">
          <Select label="Schedule" value={id} options={options} onChange={setId} />
        </div>
      )}
      <AddUrls key={`add ${id}`} scheduleId={id} />
      <UrlList key={id} schedule={schedule} />
    </>
  )
}
