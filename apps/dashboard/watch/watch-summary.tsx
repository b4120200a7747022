import type { ReactNode } from 'react'
import { hasEnded, type Series } from '../../client/index.ts'
import { jobLink, pagesDone } from '../jobs/job-facts.ts'
import { Card } from '../ui/card.tsx'
import { Time } from '../ui/time.tsx'
import type { LastRun } from '../watches/watch-facts.ts'
import { LastFinding, WatchNextRun } from '../watches/watch-parts.tsx'
import { counted, whole } from '../words/numbers.ts'
import './watch.css'

function Size({ watch: { fields, counts, hosts } }: { watch: Series }): ReactNode {
  const { present, gone, unwatched } = counts
  const others = [
    hosts > 0 && `At ${counted(hosts, 'host')}`,
    gone > 0 && `${whole(gone)} gone`,
    unwatched > 0 && `${whole(unwatched)} unwatched`,
  ]
  return (
    <>
      {fields.length > 0 ? <strong>{whole(present)}</strong> : 'None: it compares whole pages'}
      <p className="quiet small">{others.filter(Boolean).join(' · ')}</p>
    </>
  )
}

function RunLink({ run }: { run: LastRun }): ReactNode {
  const done = pagesDone(run)
  return (
    <a className="small" href={jobLink(run, hasEnded(run) ? 'changes' : undefined)}>
      {hasEnded(run) ? (
        <>
          {counted(run.counts.fetched, 'page')} fetched, <Time at={run.finishedAt ?? run.createdAt} />
        </>
      ) : (
        `${counted(done, 'page')} done so far`
      )}
    </a>
  )
}

export function WatchSummary({ watch }: { watch: Series }): ReactNode {
  return (
    <Card>
      <dl className="watch-summary">
        <div>
          <dt>Records</dt>
          <dd>
            <Size watch={watch} />
          </dd>
        </div>
        <div>
          <dt>Last run</dt>
          <dd>
            <LastFinding watch={watch} />
            {watch.lastRun && <RunLink run={watch.lastRun} />}
          </dd>
        </div>
        <div>
          <dt>Next run</dt>
          <dd>
            <WatchNextRun watch={watch} />
          </dd>
        </div>
      </dl>
    </Card>
  )
}
