import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'
import { Facts } from '../ui/facts.tsx'
import { counted } from '../words/numbers.ts'

function pagesWords({ counts: { fetched, skipped, failed } }: Job): string {
  const missed = skipped + failed
  return (
    `A new job goes through the ${counted(fetched, 'page')} that this one fetched. ` +
    'A page without a snapshot, because it was erased or asked not to be archived, is skipped. ' +
    (missed > 0 ? `It leaves out ${counted(missed, 'page')} that this job skipped or failed on.` : '')
  )
}

function Schedule({ id }: { id: string }): ReactNode {
  return (
    <>
      It keeps its rules. To use the new ones from its next run,{' '}
      <a href={linkTo(['schedules', id, 'edit'])}>edit the schedule</a>.
    </>
  )
}

export function Consequences({ job }: { job: Job }): ReactNode {
  const { spec, scheduleId } = job
  const isCarrying = [spec, ...(spec.overrides ?? [])].some(
    ({ follow }) => Array.isArray(follow) && follow.some((rule) => typeof rule === 'object' && rule.carry),
  )
  return (
    <Facts
      facts={[
        ['The site', 'The new job sends nothing to it. Values are as they were when the pages were fetched.'],
        ['Pages', pagesWords(job)],
        [
          'Records',
          'They are in the new job alone, to view and export. The watch’s records and history do not change.',
        ],
        ['Alerts', 'No alert or webhook is sent.'],
        ['The schedule', scheduleId && <Schedule key="schedule" id={scheduleId} />],
        ['Fields from listings', isCarrying && 'Those that a link carried to a page keep their values.'],
        [
          'Personal data',
          spec.personalData === 'redact' && 'What was removed before storage cannot be read.',
        ],
      ]}
    />
  )
}
