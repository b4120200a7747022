import type { ReactNode } from 'react'
import { useLoad } from '../service/queries.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { Composer } from './composer.tsx'
import { formDraftOf } from './form-draft.ts'
import { loadSchedule } from './use-sending.ts'

export function EditScheduleScreen({ id }: { id: string }): ReactNode {
  const query = useLoad(['schedule', id, 'edit'], (signal) => loadSchedule(id, signal))
  // The form is filled in once, so it must not start from data cached by an earlier screen.
  if (!query.isFetchedAfterMount) return null
  return (
    <Loaded query={query}>
      {(schedule) => (
        <>
          <Heading
            title="Edit watch"
            back={{ label: schedule.name ?? 'The watch', link: watchLink(schedule.series) }}
          >
            Its history goes on: the next run is compared with the last.
          </Heading>
          <Composer name={`schedule ${id}`} initial={() => formDraftOf(schedule)} series={schedule.series} />
        </>
      )}
    </Loaded>
  )
}
