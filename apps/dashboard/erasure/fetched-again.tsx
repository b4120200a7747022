import type { ReactNode } from 'react'
import type { ErasurePreview, ScheduleAtHost } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Notice } from '../ui/notice.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { counted } from '../words/numbers.ts'
import { moment } from '../words/times.ts'

const REACHES: Record<ScheduleAtHost['reach'], string> = {
  start_url: 'One of its URLs leads there.',
  links: 'It may find it by a link, a further page, a sitemap or a search.',
  redirect: 'It crawls this host, and would get there only by a redirect.',
}

function Outlook({ preview }: { preview: ErasurePreview }): ReactNode {
  const { schedules, scheduleCount, isHostClosed } = preview
  if (isHostClosed) return <Notice tone="good">No. The host’s policy stops all requests to it.</Notice>
  const isDue = (reach: ScheduleAtHost['reach']): boolean =>
    schedules.some((schedule) => schedule.reach === reach && schedule.nextRunAt && !schedule.paused)
  if (isDue('start_url'))
    return <Notice tone="warn">Yes. A schedule will fetch it again, if the site allows it.</Notice>
  if (isDue('links') || scheduleCount > schedules.length)
    return <Notice tone="warn">Possibly. A schedule crawls this host, and may find it.</Notice>
  const words =
    scheduleCount > 0 ? 'No schedule is set to fetch it.' : 'No schedule is known to crawl this host.'
  return <Notice tone="neutral">{words} A new job, or a link from another site, can still lead there.</Notice>
}

function Schedule({ schedule }: { schedule: ScheduleAtHost }): ReactNode {
  const { name, series, reach, paused, nextRunAt } = schedule
  return (
    <li>
      <a href={watchLink(series, reach === 'start_url' ? 'urls' : undefined)}>{name ?? series}</a>
      <p className="quiet small">
        {REACHES[reach]} {paused ? 'It is paused.' : nextRunAt && `Next run: ${moment(nextRunAt)}.`}
      </p>
    </li>
  )
}

export function FetchedAgain({ preview }: { preview: ErasurePreview }): ReactNode {
  const { host, schedules, scheduleCount, openJobs, isHostClosed } = preview
  const unlisted = scheduleCount - schedules.length
  return (
    <Card title="Will it be fetched again?">
      <Outlook preview={preview} />
      {openJobs > 0 && !isHostClosed && (
        <Notice tone="warn">{counted(openJobs, 'job')} under way at this host may also fetch it.</Notice>
      )}
      {schedules.length > 0 && (
        <ul className="points stack tight">
          {schedules.map((schedule) => (
            <Schedule key={schedule.id} schedule={schedule} />
          ))}
          {unlisted > 0 && <li>and {counted(unlisted, 'more schedule')}</li>}
        </ul>
      )}
      <p>
        {!isHostClosed &&
          schedules.length > 0 &&
          'To prevent it, take it off each watch. Or stop all requests: '}
        <a href={linkTo(['hosts', host])}>
          {isHostClosed ? 'See the host’s policy' : 'Mark the host as do-not-crawl'}
        </a>
      </p>
    </Card>
  )
}
