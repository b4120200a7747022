import type { ReactNode } from 'react'
import { EditScheduleScreen } from '../composer/edit-schedule-screen.tsx'
import { NewScreen } from '../composer/new-screen.tsx'
import { HostScreen } from '../hosts/host-screen.tsx'
import { HostsScreen } from '../hosts/hosts-screen.tsx'
import { JobScreen } from '../job/job-screen.tsx'
import { PrintScreen } from '../job/print-screen.tsx'
import { JobsScreen } from '../jobs/jobs-screen.tsx'
import { PageScreen } from '../page/page-screen.tsx'
import { RobotsScreen } from '../robots/robots-screen.tsx'
import { ScheduleScreen } from '../schedules/schedule-screen.tsx'
import { SchedulesScreen } from '../schedules/schedules-screen.tsx'
import { Heading } from '../ui/heading.tsx'
import { linkTo, type Route } from './route.ts'

export function Screen({ route: { segments, query } }: { route: Route }): ReactNode {
  const [section = 'jobs', id, tab] = segments
  switch (section) {
    case 'jobs':
      if (!id) return <JobsScreen query={query} />
      return tab === 'print' ? <PrintScreen id={id} /> : <JobScreen id={id} tab={tab} />
    case 'schedules':
      if (!id) return <SchedulesScreen />
      return tab === 'edit' ? <EditScheduleScreen id={id} /> : <ScheduleScreen id={id} />
    case 'hosts':
      return id ? <HostScreen name={id} /> : <HostsScreen />
    case 'pages':
      return <PageScreen url={id ?? ''} jobId={query.get('job') ?? ''} />
    case 'new':
      return <NewScreen repeats={id === 'schedule'} />
    case 'robots':
      return <RobotsScreen versionId={id} />
    default:
      return (
        <Heading title="Nothing is here" back={{ label: 'Jobs', link: linkTo(['jobs']) }}>
          The link may be cut short or mistyped.
        </Heading>
      )
  }
}
