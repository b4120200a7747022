import type { ReactNode } from 'react'
import { ChannelsScreen } from '../channels/channels-screen.tsx'
import { EditScheduleScreen } from '../composer/edit-schedule-screen.tsx'
import { NewScreen } from '../composer/new-screen.tsx'
import { ErasureScreen } from '../erasure/erasure-screen.tsx'
import { HostScreen } from '../hosts/host-screen.tsx'
import { HostsScreen } from '../hosts/hosts-screen.tsx'
import { JobScreen } from '../job/job-screen.tsx'
import { PrintScreen } from '../job/print-screen.tsx'
import { JobsScreen } from '../jobs/jobs-screen.tsx'
import { PageScreen } from '../page/page-screen.tsx'
import { RecordScreen } from '../records/record-screen.tsx'
import { ReextractScreen } from '../reextract/reextract-screen.tsx'
import { ReportScreen } from '../report/report-screen.tsx'
import { RobotsScreen } from '../robots/robots-screen.tsx'
import { ScheduleScreen } from '../schedules/schedule-screen.tsx'
import { SchedulesScreen } from '../schedules/schedules-screen.tsx'
import { Heading } from '../ui/heading.tsx'
import { WatchScreen } from '../watch/watch-screen.tsx'
import { WatchesScreen } from '../watches/watches-screen.tsx'
import { Compliance } from './compliance.tsx'
import { linkTo, type Route } from './route.ts'

export function Screen({ route: { segments, query } }: { route: Route }): ReactNode {
  const [section = 'watches', id, tab, recordId] = segments
  switch (section) {
    case 'watches':
      if (!id) return <WatchesScreen />
      return recordId ? <RecordScreen series={id} id={recordId} /> : <WatchScreen name={id} tab={tab} />
    case 'jobs':
      if (!id) return <JobsScreen query={query} />
      if (tab === 'reextract') return <ReextractScreen id={id} />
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
      return (
        <Compliance current={section}>
          <RobotsScreen versionId={id} />
        </Compliance>
      )
    case 'report':
      return (
        <Compliance current={section}>
          <ReportScreen />
        </Compliance>
      )
    case 'erasure':
      return (
        <Compliance current={section}>
          <ErasureScreen />
        </Compliance>
      )
    case 'channels':
      return <ChannelsScreen />
    default:
      return (
        <Heading title="Nothing is here" back={{ label: 'Watches', link: linkTo(['watches']) }}>
          The link may be cut short or mistyped.
        </Heading>
      )
  }
}
