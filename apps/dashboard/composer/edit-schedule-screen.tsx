import type { ReactNode } from 'react'
import type { Schedule } from '../../client/index.ts'
import { scheduleTitle } from '../schedules/schedule-parts.tsx'
import { timingDraftOf } from '../schedules/timing.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { tagged } from '../service/tagged.ts'
import { linkTo } from '../shell/route.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Composer } from './composer.tsx'
import { jobDraftOf } from './job-draft.ts'

export function EditScheduleScreen({ id }: { id: string }): ReactNode {
  const query = useLoad(['schedule', id, 'edit'], (signal) =>
    tagged<Schedule>(api().raw('getSchedule', { path: { id }, signal })),
  )
  // The form is filled in once, so it must not start from data cached by an earlier screen.
  if (!query.isFetchedAfterMount) return null
  return (
    <Loaded query={query}>
      {(schedule) => (
        <>
          <Heading
            title="Edit schedule"
            back={{ label: scheduleTitle(schedule), link: linkTo(['schedules', id]) }}
          >
            Its history goes on: the next run is compared with the last.
          </Heading>
          <Composer
            edited={{ id, etag: schedule.etag }}
            job={() => jobDraftOf(schedule.job)}
            timing={() => timingDraftOf(schedule)}
          />
        </>
      )}
    </Loaded>
  )
}
