import type { ReactNode } from 'react'
import type { HealthWarning, Series } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { BUSY_MS, useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import { Failure } from '../ui/failure.tsx'
import { Notice } from '../ui/notice.tsx'
import { runTroubles, type LastRun } from '../watches/watch-facts.ts'
import { watchLink } from '../watches/watch-links.ts'
import { withoutCalls } from '../words/reasons.ts'
import { Warnings } from './warnings.tsx'

function NotWhole({ watch, run }: { watch: Series; run: LastRun }): ReactNode {
  const { reason, status, incompleteHosts } = run
  const isOfThisRun = status !== 'cancelled' && (reason !== null || incompleteHosts > 0)
  const action = (
    <a
      className="button"
      href={isOfThisRun ? jobLink(run, reason ? undefined : 'hosts') : watchLink(watch.series, 'runs')}
    >
      {isOfThisRun ? 'See why' : 'See the runs'}
    </a>
  )
  return (
    <Notice
      tone={status === 'failed' || status === 'blocked' ? 'bad' : 'warn'}
      title={runTroubles(watch)[0]}
      action={action}
    >
      {isOfThisRun && reason ? withoutCalls(reason.message) : 'Changes may have gone unnoticed.'}
    </Notice>
  )
}

function Missed({ watch: { schedules } }: { watch: Series }): ReactNode {
  const [only] = schedules.length === 1 ? schedules : []
  const action = (
    <a className="button" href={linkTo(only ? ['schedules', only.id] : ['schedules'])}>
      See why
    </a>
  )
  return (
    <Notice tone="warn" title="A run was due and did not start" action={action}>
      The run before it had not ended, the new one could not be started, or no worker is running.
    </Notice>
  )
}

/** Repairs can take seconds to find, so the warnings are shown first and their offers when they come. */
function OpenWarnings({ watch: { series, warnings, warningCount, lastRun } }: { watch: Series }): ReactNode {
  const offered = useLoad(
    ['repair offers', series, lastRun?.id, lastRun?.finishedAt],
    async (signal) => (await api().call('getSeries', { path: { series }, signal })).warnings,
    {
      enabled: warnings.some(({ code }) => code === 'field_empty'),
      keepsLast: true,
      poll: (all) => all.some(({ noSuggestion }) => noSuggestion?.code === 'not_tried') && BUSY_MS,
    },
  )
  // The warnings are of an earlier run until this one ends.
  const runId = lastRun?.finishedAt ? lastRun.id : undefined
  const withOffer = (warning: HealthWarning): HealthWarning =>
    offered.data?.find(({ message }) => message === warning.message) ?? warning
  return (
    <>
      <Warnings series={series} runId={runId} warnings={warnings.map(withOffer)} total={warningCount} />
      <Failure error={offered.error} />
    </>
  )
}

export function WatchNotices({ watch }: { watch: Series }): ReactNode {
  const { attention, lastRun, isConverting, warningCount } = watch
  return (
    <>
      {lastRun && attention.includes('run_not_whole') && <NotWhole watch={watch} run={lastRun} />}
      {attention.includes('run_missed') && <Missed watch={watch} />}
      {isConverting && (
        <Notice tone="info">
          History from before an upgrade is still being converted, so some records and changes may be lacking.
        </Notice>
      )}
      {warningCount > 0 && <OpenWarnings watch={watch} />}
    </>
  )
}
