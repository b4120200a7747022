import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { WatchAlerts } from '../alerts/watch-alerts.tsx'
import { WatchChanges } from '../changes/watch-changes.tsx'
import { WatchRecords } from '../records/watch-records.tsx'
import { ScheduleActions } from '../schedules/schedule-actions.tsx'
import { timetableWords } from '../schedules/timing.ts'
import { statusOf } from '../service/client.ts'
import { linkTo } from '../shell/route.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { WatchBadge } from '../watches/watch-parts.tsx'
import { useWatch } from './use-watch.ts'
import { WatchNotices } from './watch-notices.tsx'
import { WatchRuns } from './watch-runs.tsx'
import { WatchSchedules } from './watch-schedules.tsx'
import { WatchSummary } from './watch-summary.tsx'
import { WatchUrls } from './watch-urls.tsx'

const TABS = [
  { name: 'records', label: 'Records', View: WatchRecords },
  { name: 'changes', label: 'Changes', View: WatchChanges },
  { name: 'urls', label: 'URLs', View: WatchUrls },
  { name: 'alerts', label: 'Alerts', View: WatchAlerts },
  { name: 'runs', label: 'Runs', View: WatchRuns },
]

function WatchHeading({ watch }: { watch: Series }): ReactNode {
  const [only] = watch.scheduleCount === 1 ? watch.schedules : []
  return (
    <Heading
      title={watch.title}
      back={{ label: 'Watches', link: linkTo(['watches']) }}
      badge={<WatchBadge watch={watch} />}
      actions={only && <ScheduleActions schedule={only} />}
    >
      {only && (
        <>
          {timetableWords(only)} · <a href={linkTo(['schedules', only.id])}>Open its schedule</a>
        </>
      )}
    </Heading>
  )
}

export function WatchScreen({ name, tab }: { name: string; tab?: string }): ReactNode {
  const query = useWatch(name)
  const current = TABS.find((each) => each.name === tab) ?? TABS[0]!
  const links = TABS.map((each) => ({ ...each, link: watchLink(name, each.name) }))
  if (statusOf(query.error) === 404) {
    return (
      <Heading title="There is no such watch" back={{ label: 'Watches', link: linkTo(['watches']) }}>
        The link may be cut short or mistyped.
      </Heading>
    )
  }
  return (
    <Loaded query={query}>
      {(watch) => (
        <>
          <WatchHeading watch={watch} />
          <WatchSummary watch={watch} />
          <WatchNotices watch={watch} />
          {watch.scheduleCount > 1 && <WatchSchedules watch={watch} />}
          <Tabs label="Watch" tabs={links} current={current.name} />
          <current.View series={watch} />
        </>
      )}
    </Loaded>
  )
}
