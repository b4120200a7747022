import type { ReactNode } from 'react'
import type { Schedule } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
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
import { watchLink } from '../watches/watch-links.ts'
import { counted, duration } from '../words/numbers.ts'
import { NextRun } from './next-run.tsx'
import { Runs } from './runs.tsx'
import { ScheduleActions } from './schedule-actions.tsx'
import { pollOf, scheduleTitle } from './schedule-parts.tsx'
import { timetableWords } from './timing.ts'

const URLS_SHOWN = 5
/** A schedule comes with all its URLs, which is too much to poll beyond this many. */
const MOST_URLS_POLLED = 1000
const PRESETS = { product: 'Products', jobPosting: 'Job postings', article: 'Articles' }

function factsOf(schedule: Schedule): Fact[] {
  const { job, spreadSeconds, skippedRuns, urlCount } = schedule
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
      'Watch',
      <a key="watch" href={watchLink(schedule.series)}>
        Open its watch, with its records and changes
      </a>,
    ],
    ['Next run', <NextRun key="next" schedule={schedule} />],
    ['Spread over', spreadSeconds ? duration(spreadSeconds * 1000) : null],
    ['Skipped', skippedRuns > 0 && `${counted(skippedRuns, 'run')}, because the one before was still going`],
    ['Reads', fields.filter(Boolean).join(', ') || 'Whole pages'],
    [
      'Starts from',
      [
        ...urls,
        <a key="all" href={linkTo(['watches', schedule.series, 'urls'], { schedule: schedule.id })}>
          {urlCount > URLS_SHOWN ? `See or change all ${counted(urlCount, 'URL')}` : 'Add or remove URLs'}
        </a>,
      ],
    ],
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
      <ScheduleActions schedule={schedule} runLeadsTo={jobLink} />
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
