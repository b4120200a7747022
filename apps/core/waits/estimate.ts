import { allOptions, rendersAny } from '../jobs/site-options.ts'
import type { JobSpec } from '../jobs/spec.ts'
import type { Queue } from './lane.ts'
import type { QueueEnd } from './queue-ends.ts'

export const UNCOUNTED = [
  'links',
  'paging',
  'sitemaps',
  'inputs',
  'rendering',
  'new_hosts',
  'many_hosts',
  'windows',
] as const
type Uncounted = (typeof UNCOUNTED)[number]

export interface Estimate {
  endsAt: Date
  isLowerBound: boolean
  uncounted: Uncounted[]
}

export interface EstimatedJob {
  spec: JobSpec
  startedAt: Date | null
  inputs: Record<'total' | 'started', number>
}

/** A job's queues with their ends. */
export interface Outlook {
  ends: [Queue, QueueEnd][]
  /** False if some of its queues, or of those that share their lanes, were not read. */
  isWhole: boolean
}

const FARTHEST_MS = 100 * 365 * 86_400_000

function uncountedOf({ spec, inputs }: EstimatedJob, { ends, isWhole }: Outlook): Uncounted[] {
  const options = allOptions(spec)
  const applies: Record<Uncounted, boolean> = {
    links: options.some(({ follow }) => follow !== false),
    paging: options.some(({ paginate }) => paginate),
    sitemaps: spec.sitemaps !== false,
    inputs: inputs.started < inputs.total,
    rendering: rendersAny(spec),
    new_hosts: ends.some(([{ responseMs }]) => responseMs === null),
    many_hosts: !isWhole,
    windows: ends.some(([, { isBeyondWindows }]) => isBeyondWindows),
  }
  return UNCOUNTED.filter((code) => applies[code])
}

/** Whether the job may end far sooner than its pages and pauses suggest. */
function mayEndSooner({ spec, startedAt }: EstimatedJob): boolean {
  return Boolean(spec.maxAgeSeconds) || (spec.maxDurationSeconds !== undefined && startedAt === null)
}

/** A job ends with its slowest queue. Null where any figure would be a guess. */
export function estimateOf(job: EstimatedJob, outlook: Outlook, now: number): Estimate | null {
  const { ends } = outlook
  if (mayEndSooner(job) || ends.every(([{ responseMs }]) => responseMs === null)) return null
  const deadlineAt = ends[0]?.[0].deadlineAt ?? Infinity
  const endsAt = Math.min(Math.max(...ends.map(([, { at }]) => at)), deadlineAt)
  if (endsAt - now > FARTHEST_MS) return null
  const uncounted = endsAt === deadlineAt ? [] : uncountedOf(job, outlook)
  return { endsAt: new Date(Math.round(endsAt)), isLowerBound: uncounted.length > 0, uncounted }
}
