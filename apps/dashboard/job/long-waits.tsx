import type { ReactNode } from 'react'
import type { Job, JobWait } from '../../client/index.ts'
import { isDueSoon } from '../hosts/host-pace.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { linkTo } from '../shell/route.ts'
import { Notice } from '../ui/notice.tsx'
import { Time } from '../ui/time.tsx'
import { counted, duration } from '../words/numbers.ts'
import { waitWords } from '../words/reasons.ts'
import { useWaits } from './job-queries.ts'

const MOST_NOTICES = 3
const LONG_PAUSE_MS = 5000

function WaitNotice({ wait }: { wait: JobWait }): ReactNode {
  const { host, reason, nextRequestAt, delayMs, delayReason } = wait
  const action = (
    <a className="button" href={linkTo(['hosts', host])}>
      See the host
    </a>
  )
  const pause = `The pause between requests is ${duration(delayMs)} (${waitWords(delayReason)}).`
  if (!reason || isDueSoon(wait))
    return (
      <Notice tone="info" title={`Going slowly at ${host}`} action={action}>
        {pause}
      </Notice>
    )
  return (
    <Notice tone="info" title={`Waiting for ${host}`} action={action}>
      {reason.message} {delayMs >= LONG_PAUSE_MS && pause} The next request can go <Time at={nextRequestAt} />
      .
    </Notice>
  )
}

/** A job that waits looks stuck, so this says what it waits for. */
export function LongWaits({ job }: { job: Job }): ReactNode {
  const { hosts, isWhole } = useWaits(job)
  const long = hosts.filter((wait) => wait.delayMs >= LONG_PAUSE_MS || (wait.reason && !isDueSoon(wait)))
  // Hosts that only go slowly are put by name, so that they do not change places with each request.
  const slow = long.filter(isDueSoon).toSorted((a, b) => a.host.localeCompare(b.host))
  const shown = [...long.filter((wait) => !slow.includes(wait)), ...slow].slice(0, MOST_NOTICES)
  const others = long.length - shown.length
  return (
    <>
      {shown.map((wait) => (
        <WaitNotice key={wait.host} wait={wait} />
      ))}
      {others > 0 && (
        <p className="quiet small">
          It also waits at {!isWhole && 'at least '}
          <a href={jobLink(job, 'hosts')}>{counted(others, 'other host')}</a>.
        </p>
      )}
    </>
  )
}
