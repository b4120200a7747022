import type { ReactNode } from 'react'
import type { Schedule } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { StateBadge } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Facts, type Fact } from '../ui/facts.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { counted, duration } from '../words/numbers.ts'
import { moment } from '../words/times.ts'
import { Runs } from './runs.tsx'
import { NextRun, pollOf, ScheduleActions, scheduleTitle } from './schedule-parts.tsx'
import { timetableWords } from './timing.ts'

const URLS_SHOWN = 5
/** A schedule comes with all its URLs, which is too much to poll beyond this many. */
const MOST_URLS_POLLED = 1000
const PRESETS = { product: 'Products', jobPosting: 'Job postings', article: 'Articles' }

function factsOf(schedule: Schedule): Fact[] {
  const { job, paused, nextRunAt, spreadSeconds, skippedRuns, urlCount } = schedule
  const fields = [
    job.extract?.preset && PRESETS[job.extract.preset],
    ...Object.keys(job.extract?.fields ?? {}),
  ]
  const urls = job.urls.slice(0, URLS_SHOWN).map(({ url }) => (
    <p key={url}>
      <OutsideLink url={url} />
    </p>
  ))
  return [
    [
      'Next run',
      <span key="next">
        <NextRun schedule={schedule} />
        {!paused && nextRunAt && <span className="quiet"> · {moment(nextRunAt)}</span>}
      </span>,
    ],
    ['Spread over', spreadSeconds ? duration(spreadSeconds * 1000) : null],
    ['Skipped', skippedRuns > 0 && `${counted(skippedRuns, 'run')}, because the one before was still going`],
    ['Reads', fields.filter(Boolean).join(', ') || 'Whole pages'],
    ['Starts from', [...urls, urlCount > URLS_SHOWN && `and ${counted(urlCount - URLS_SHOWN, 'more URL')}`]],
    ['Also crawls', [job.follow && 'Links', job.sitemaps && 'Sitemaps'].filter(Boolean).join(', ')],
  ]
}

function Actions({ schedule }: { schedule: Schedule }): ReactNode {
  const { id } = schedule
  const question = {
    title: `Delete “${scheduleTitle(schedule)}”?`,
    consequence: 'It will not run again. Its jobs and their history stay.',
    confirm: 'Delete the schedule',
  }
  return (
    <>
      <ScheduleActions schedule={schedule} />
      <a className="button" href={linkTo(['schedules', id, 'edit'])}>
        Edit
      </a>
      <ActionButton
        look="danger"
        question={question}
        run={() => api().call('deleteSchedule', { path: { id } })}
        done="The schedule is deleted."
        leadsTo={() => linkTo(['schedules'])}
      >
        Delete
      </ActionButton>
    </>
  )
}

export function ScheduleScreen({ id }: { id: string }): ReactNode {
  const query = useLoad(['schedule', id], (signal) => api().call('getSchedule', { path: { id }, signal }), {
    poll: (schedule) => schedule.urlCount <= MOST_URLS_POLLED && pollOf([schedule]),
  })
  return (
    <Loaded query={query}>
      {(schedule) => (
        <>
          <Heading
            title={scheduleTitle(schedule)}
            back={{ label: 'Schedules', link: linkTo(['schedules']) }}
            badge={schedule.paused && <StateBadge state="paused" />}
            actions={<Actions schedule={schedule} />}
          >
            {timetableWords(schedule)}
          </Heading>
          <Card>
            <Facts facts={factsOf(schedule)} />
          </Card>
          <Runs id={id} />
        </>
      )}
    </Loaded>
  )
}
