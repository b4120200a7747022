import type { Reason } from '../jobs/outcomes.ts'
import type { ChangeKind } from '../records/record.ts'
import type { ChangeView } from '../store/queries/changes.ts'

/** Every key that is given must hold. */
export interface Condition {
  kind?: ChangeKind | ChangeKind[]
  field?: string
  fallsByPercent?: number
  risesByPercent?: number
  lowestInDays?: number
  below?: number
  above?: number
  becomes?: string | number | boolean | null
  contains?: string
  trouble?: boolean
}

export interface Alert {
  name?: string
  channel: string
  when: Condition[]
}

export type AlertedChange = Omit<ChangeView, 'at'> & { at: string }

/** Stored in the outbox: only ever add optional keys. */
export interface AlertData {
  alert: string
  when: Condition[]
  /** Null where a schedule's run did not start. */
  jobId: string | null
  scheduleId: string | null
  series: string
  /** The job's. */
  name?: string | null
  /** The changes that fired the alert, of which `changes` may be only a part. */
  count: number
  changes: AlertedChange[]
  trouble: Reason<string>[]
}

/** What a webhook channel is sent, and what the text for any other channel is made from. */
export type ChannelEvent =
  | { type: 'alert'; timestamp: string; data: AlertData }
  | { type: 'channel.test'; timestamp: string; data: { channel: string } }

export const COMPARISONS = [
  'fallsByPercent',
  'risesByPercent',
  'lowestInDays',
  'below',
  'above',
  'becomes',
  'contains',
] as const

export type Comparison = (typeof COMPARISONS)[number]

const WORDS: Record<Comparison, (value: string) => string> = {
  fallsByPercent: (value) => (value === '0' ? 'falls' : `falls by ${value}%`),
  risesByPercent: (value) => (value === '0' ? 'rises' : `rises by ${value}%`),
  lowestInDays: (value) => `is the lowest in ${value} ${value === '1' ? 'day' : 'days'}`,
  below: (value) => `is below ${value}`,
  above: (value) => `is above ${value}`,
  becomes: (value) => `becomes ${value === 'null' ? 'empty' : value}`,
  contains: (value) => `contains ${value}`,
}

export function comparisonsOf(condition: Condition): Comparison[] {
  return COMPARISONS.filter((comparison) => condition[comparison] !== undefined)
}

export function isAboutTrouble(when: Condition[]): boolean {
  return when.some(({ trouble }) => trouble)
}

function inWords(condition: Condition): string[] {
  const { kind, field, trouble } = condition
  if (trouble) return ['Trouble']
  const compared = comparisonsOf(condition).map((key) => `${field} ${WORDS[key](String(condition[key]))}`)
  return kind ? [`Record is ${[kind].flat().join(' or ')}`, ...compared] : compared
}

export function nameOf({ name, when }: Alert): string {
  return name?.trim() || when.flatMap(inWords).join(', ')
}
