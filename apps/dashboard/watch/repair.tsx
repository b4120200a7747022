import { useRef, type ReactNode } from 'react'
import type { FieldRule, Job, RuleSuggestion } from '../../client/index.ts'
import { RunNow } from '../schedules/schedule-actions.tsx'
import { scheduleTitle } from '../schedules/schedule-parts.tsx'
import { api } from '../service/client.ts'
import { queries } from '../service/queries.ts'
import { ifStale } from '../service/tagged.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Facts } from '../ui/facts.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { ReadAgain } from './read-again.tsx'
import {
  readingIn,
  standingOf,
  targetsOf,
  withRepair,
  type Repair,
  type Scheduled,
  type Target,
} from './repair-rules.ts'
import { useWarnedRun, useWholeSchedules } from './use-repair-sources.ts'
import { evidenceWords } from './warning-words.ts'

const STALE =
  'Nothing was changed: someone has edited the schedule meanwhile. Their version is loaded now, so look again.'

function Rule({ rule }: { rule: string | FieldRule }): ReactNode {
  const { css, type = 'text', ...rest } = typeof rule === 'string' ? { css: rule } : rule
  if (!css || Object.keys(rest).length > 0) return <code>{JSON.stringify(rule)}</code>
  return (
    <>
      <code>{css}</code> <span className="quiet">as {type}</span>
    </>
  )
}

function Evidence({ suggestion, repair }: { suggestion: RuleSuggestion; repair?: Repair }): ReactNode {
  const failed = repair && readingIn(repair.checked, repair).rule
  return (
    <Facts
      facts={[
        ['Old rule', failed && <Rule rule={failed} />],
        ['Suggested rule', <Rule key="rule" rule={suggestion.rule} />],
        ['Each item is', suggestion.each && <code>{suggestion.each}</code>],
        ['Evidence', evidenceWords(suggestion)],
        ['Doubts', suggestion.doubts.join(' ')],
      ]}
    />
  )
}

async function apply({ schedule: { id, job, etag }, repair, isOnlyHost }: Target): Promise<void> {
  const body = { job: withRepair(job, repair, isOnlyHost) }
  try {
    await api().call('updateSchedule', { path: { id }, headers: { 'if-match': etag }, body })
  } catch (error) {
    await queries.invalidateQueries()
    ifStale(STALE)(error)
  }
}

function ApplyTo(target: Target): ReactNode {
  const { schedule, repair, isOnlyHost, isNamed } = target
  const status = useRef<HTMLSpanElement>(null)
  const standing = standingOf(schedule.job, repair)
  const name = isNamed ? `“${scheduleTitle(schedule)}”` : 'the schedule'
  const words = {
    applies: isOnlyHost
      ? `The rest of ${name} stays as it is.`
      : `For ${repair.host} only. The rest of ${name} stays as it is.`,
    applied: `The rule is saved in ${name}, for its next run.`,
    edited: `The rule in ${name} is no longer the one that failed. Run it to see whether its own rule works.`,
  }
  return (
    <div className="row apart">
      <span ref={status} role="status" tabIndex={-1}>
        {words[standing]}
      </span>
      {standing === 'applies' ? (
        // The button goes when it has worked, and the focus would go with it.
        <ActionButton
          look="primary"
          done="The schedule is saved."
          run={() => apply(target).then(() => status.current?.focus())}
        >
          Apply the suggested rule
        </ActionButton>
      ) : (
        <RunNow schedule={schedule} />
      )}
    </div>
  )
}

function Actions({ scheduled, repair, run }: { scheduled: Scheduled; repair: Repair; run: Job }): ReactNode {
  const targets = targetsOf(scheduled, repair, run.scheduleId)
  const isPending = targets.some(({ schedule }) => standingOf(schedule.job, repair) === 'applies')
  return (
    <>
      {targets.map((target) => (
        <ApplyTo key={target.schedule.id} {...target} />
      ))}
      {targets.length === 0 && <p>No schedule goes to this host, so use the rule in your next job.</p>}
      {!isPending && <ReadAgain run={run} repair={repair} />}
    </>
  )
}

interface Props extends Omit<Repair, 'checked'> {
  series: string
  job?: Job
}

export function SuggestedRepair({ series, job, ...offer }: Props): ReactNode {
  const warned = useWarnedRun(series, offer, job)
  const scheduled = useWholeSchedules(series)
  const repairOf = (run: Job): Repair => ({ ...offer, checked: run.spec })
  return (
    <div className="repair stack">
      <Evidence suggestion={offer.suggestion} repair={warned.data ? repairOf(warned.data) : undefined} />
      <Loaded query={warned}>
        {(run) =>
          run ? (
            <Loaded query={scheduled}>
              {(all) => <Actions run={run} scheduled={all} repair={repairOf(run)} />}
            </Loaded>
          ) : (
            <p>The run that it was checked on was not found. Edit the schedule to use the rule.</p>
          )
        }
      </Loaded>
    </div>
  )
}
