import { readSettings } from '../../../apps/service/read-settings.ts'
import { jobInputOf, type JobRequest } from '../../../apps/core/jobs/job-input.ts'
import type { Database } from '../../../apps/core/store/db/database.ts'
import type { Lease } from '../../../apps/worker/scheduling/lease-keeper.ts'
import { diceOf } from './dice.ts'
import { createTimeline, EPOCH } from './timeline.ts'
import { createWeb, drawSites } from './web.ts'
import type { Moment, SimulatedWorker, Spell } from './worker.ts'

export const SETTINGS = readSettings({ TREADLIGHT_MIN_DELAY_MS: '500' }, 'serve').settings

export const jobInputFor = (request: JobRequest) => jobInputOf(request, SETTINGS)

/** The message of an error that the service has never heard of. */
export const UNLISTED = 'an error that is on no list'

/** A time in which the database rejects every worker's statements that match. */
export interface Rejection {
  statements: RegExp
  from: number
  until: number
}

export interface SimulatedJob {
  id: string
  name: string
  request: JobRequest
  isSearch: boolean
  /** The times in which it was paused or cancelled. */
  halts: { from: number; until: number }[]
  isCancelled: boolean
}

/** A time in which a host was surely in a named lane. */
export interface Membership {
  host: string
  from: number
  until: number
}

export interface Conditions {
  seed: number
  /** One site has a court's search, and two jobs use it at once. */
  hasSearches: boolean
  /** Where faults are aimed. */
  moments: readonly Moment[]
  /** These two break the service, to show that the checks notice. */
  wrapLease: (lease: Lease) => Lease
  rewrite: (statement: string) => string
}

/** Everything in one run, and all that the checks later go by. */
export function createWorld(
  database: Database,
  { seed, hasSearches, moments, wrapLease, rewrite }: Conditions,
) {
  const dice = diceOf(seed)
  const timeline = createTimeline(dice)
  const diary: string[] = []
  return {
    database,
    dice,
    timeline,
    moments,
    wrapLease,
    rewrite,
    web: createWeb(drawSites(dice, hasSearches), timeline, dice),
    weather: { lostWakeUps: dice.pick([0, 0.2, 0.6]) },
    workers: [] as SimulatedWorker[],
    jobs: [] as SimulatedJob[],
    sharedLane: [] as Membership[],
    outages: [] as Spell[],
    rejections: [] as Rejection[],
    /** Faults that wait for some worker to reach a moment. */
    traps: [] as { moment: Moment; spring: (worker: SimulatedWorker) => void }[],
    /** What the workers logged or threw, outages aside. */
    errors: [] as string[],
    tally: { statements: 0, takeovers: 0 },
    diary,
    note: (what: string) => void diary.push(`${timeline.clock.now() - EPOCH} ${what}`),
  }
}

export type World = ReturnType<typeof createWorld>
