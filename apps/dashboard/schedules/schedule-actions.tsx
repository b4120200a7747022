import { useRef, type ReactNode } from 'react'
import { v4 as uuid } from 'uuid'
import type { Job, SeriesSchedule } from '../../client/index.ts'
import { api, statusOf } from '../service/client.ts'
import { linkTo } from '../shell/route.ts'
import { ActionButton } from '../ui/action-button.tsx'

interface Props {
  schedule: Pick<SeriesSchedule, 'id' | 'paused'>
  /** Where to go once a run has started. Without it, the screen stays. */
  runLeadsTo?: (job: Job) => string
}

const STILL_GOING = 'Its last run has not ended, so no second one was started. Wait for it, or cancel it.'

export function RunNow({ schedule: { id }, runLeadsTo }: Props): ReactNode {
  // Kept until a call succeeds, so that a second try after a lost answer finds the run that the first one started.
  const attempt = useRef(uuid())
  async function run(): Promise<Job> {
    try {
      const headers = { 'idempotency-key': `${id} ${attempt.current}` }
      const job = await api().call('runSchedule', { path: { id }, headers })
      attempt.current = uuid()
      return job
    } catch (error) {
      throw statusOf(error) === 409 ? new Error(STILL_GOING, { cause: error }) : error
    }
  }
  return (
    <ActionButton run={run} done={runLeadsTo ? undefined : 'The run has started.'} leadsTo={runLeadsTo}>
      Run now
    </ActionButton>
  )
}

export function ScheduleActions(props: Props): ReactNode {
  const { id, paused } = props.schedule
  return (
    <>
      <RunNow {...props} />
      <ActionButton run={() => api().call('updateSchedule', { path: { id }, body: { paused: !paused } })}>
        {paused ? 'Resume' : 'Pause'}
      </ActionButton>
      <a className="button" href={linkTo(['schedules', id, 'edit'])}>
        Edit
      </a>
    </>
  )
}
