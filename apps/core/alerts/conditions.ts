import type { FieldValue } from '../reading/extract/rules.ts'
import { CHANGE_KINDS, type ChangeKind } from '../records/record.ts'
import type { ChangeView } from '../store/queries/changes.ts'
import type { Condition } from './alert.ts'
import { changesCurrency } from './currency.ts'

type Change = Pick<ChangeView, 'kind' | 'fields' | 'diff'>

/** A question about a record's history: the last number that a field had, or with `days` the lowest in that time. */
export interface LookBack {
  field: string
  days?: number
}

/** Gives undefined where the field had no number in the record's present currency. */
export type History = (lookBack: LookBack) => number | undefined

/** In floating point, 1.1 to 0.99 is a little under or over 10%. */
const ROUNDING = 1e-9

function valueAfter({ fields }: Change, field: string): FieldValue {
  return Object.hasOwn(fields, field) ? (fields[field] ?? null) : null
}

function valueBefore(change: Change, field: string): FieldValue {
  const changed = change.diff.find((entry) => entry.field === field)
  return changed ? changed.before : valueAfter(change, field)
}

function isAboutMovement({ fallsByPercent, risesByPercent, lowestInDays }: Condition): boolean {
  return (fallsByPercent ?? risesByPercent ?? lowestInDays) !== undefined
}

/** The kinds of change that can fire an alert with these conditions. */
export function kindsThatFire(when: Condition[]): ChangeKind[] {
  const asked = when.flatMap(({ kind }) => (kind ? [[kind].flat()] : []))
  return CHANGE_KINDS.filter((kind) => {
    if (when.some(isAboutMovement) && (kind === 'new' || kind === 'gone')) return false
    return asked.length === 0 ? kind !== 'gone' : asked.every((kinds) => kinds.includes(kind))
  })
}

/** What `fires` may ask of the history. Most changes need nothing, since their diff has the last value. */
export function lookBacksFor(when: Condition[], change: Change): LookBack[] {
  return when.filter(isAboutMovement).flatMap(({ field = '', lowestInDays: days }) => {
    const before = valueBefore(change, field)
    const after = valueAfter(change, field)
    if (typeof after !== 'number' || before === after) return []
    return [
      ...(typeof before === 'number' ? [] : [{ field }]),
      ...(days === undefined ? [] : [{ field, days }]),
    ]
  })
}

function isInState({ below, above, becomes, contains }: Condition, value: FieldValue): boolean {
  const entries = [value].flat()
  const includes = (words: string): boolean =>
    entries.some((entry) => entry !== null && String(entry).toLowerCase().includes(words.toLowerCase()))
  const equals = (wanted: string | number | boolean | null): boolean =>
    wanted === null
      ? entries.every((entry) => entry === null)
      : entries.some((entry) => entry !== null && String(entry) === String(wanted))
  return (
    (below === undefined || (typeof value === 'number' && value < below)) &&
    (above === undefined || (typeof value === 'number' && value > above)) &&
    (becomes === undefined || equals(becomes)) &&
    (contains === undefined || includes(contains))
  )
}

function reaches(distance: number, last: number, percent: number | undefined): boolean {
  if (percent === undefined) return true
  return distance > 0 && distance * 100 >= Math.abs(last) * percent * (1 - ROUNDING)
}

function hasMoved(condition: Condition, change: Change, history: History): boolean {
  const { field = '', fallsByPercent, risesByPercent, lowestInDays: days } = condition
  const before = valueBefore(change, field)
  const after = valueAfter(change, field)
  if (typeof after !== 'number' || before === after || changesCurrency(change.diff)) return false
  const last = typeof before === 'number' ? before : history({ field })
  if (last === undefined) return false
  if (days !== undefined) {
    const lowest = history({ field, days })
    // The last value was the record's until this very change, unless it was empty or gone meanwhile.
    const wasCurrent = change.kind === 'changed' && typeof before === 'number'
    const earlier = [...(lowest === undefined ? [] : [lowest]), ...(wasCurrent ? [last] : [])]
    if (earlier.length === 0 || after >= Math.min(...earlier)) return false
  }
  return reaches(last - after, last, fallsByPercent) && reaches(after - last, last, risesByPercent)
}

/** Conditions on an event fire each time. Conditions on a state alone fire when the record enters that state. */
export function fires(when: Condition[], change: Change, history: History): boolean {
  const allHold = (valueOf: typeof valueAfter): boolean =>
    when.every((condition) => isInState(condition, valueOf(change, condition.field ?? '')))
  if (!kindsThatFire(when).includes(change.kind) || !allHold(valueAfter)) return false
  const movements = when.filter(isAboutMovement)
  if (movements.length > 0) return movements.every((condition) => hasMoved(condition, change, history))
  return when.some(({ kind }) => kind) || change.kind !== 'changed' || !allHold(valueBefore)
}
