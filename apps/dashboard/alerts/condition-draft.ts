import type { AlertCondition } from '../../client/index.ts'

export const KINDS = {
  new: 'something new appears',
  changed: 'something changes',
  gone: 'something is gone',
  back: 'something comes back',
}

export const EVENTS = { ...KINDS, anyOf: 'any of these happens', trouble: 'a run has trouble' }

interface Comparison {
  words: string
  takes: 'number' | 'text' | 'nothing'
  unit?: string
  /** The value that it starts with. */
  usual?: string
  range?: { least: number; most: number; isWhole?: boolean }
}

export type Kind = keyof typeof KINDS
export type EventTest = keyof typeof EVENTS
export type FieldTest = Exclude<keyof AlertCondition, 'kind' | 'field' | 'trouble'> | 'equals' | 'empty'

/** `equals` and `empty` are the API's `becomes` with a number and with null. */
export const COMPARISONS: Record<FieldTest, Comparison> = {
  fallsByPercent: {
    words: 'falls by at least',
    takes: 'number',
    unit: '%',
    usual: '5',
    range: { least: 0, most: 100 },
  },
  risesByPercent: {
    words: 'rises by at least',
    takes: 'number',
    unit: '%',
    usual: '5',
    range: { least: 0, most: 1_000_000 },
  },
  lowestInDays: {
    words: 'is the lowest in',
    takes: 'number',
    unit: 'days',
    usual: '30',
    range: { least: 1, most: 36_500, isWhole: true },
  },
  below: { words: 'goes below', takes: 'number' },
  above: { words: 'goes above', takes: 'number' },
  equals: { words: 'becomes the number', takes: 'number' },
  becomes: { words: 'becomes', takes: 'text' },
  contains: { words: 'contains', takes: 'text' },
  empty: { words: 'becomes empty', takes: 'nothing' },
}

/** One sentence of an alert. */
export type ConditionDraft =
  | { test: Exclude<EventTest, 'anyOf'> }
  | { test: 'anyOf'; kinds: Kind[] }
  | { test: FieldTest; field: string; value: string }

export type FieldDraft = Extract<ConditionDraft, { field: string }>

export interface AlertField {
  name: string
  /** As in a field's rule. Left out, it is not known, and every comparison is offered. */
  type?: string
}

const LONGEST_TEXT = 1000

export function testsFor({ type }: AlertField): FieldTest[] {
  const all = Object.keys(COMPARISONS) as FieldTest[]
  if (type === undefined) return all
  return all.filter((test) => COMPARISONS[test].takes !== (type === 'number' ? 'text' : 'number'))
}

export function comparing(field: string, test: FieldTest): FieldDraft {
  return { field, test, value: COMPARISONS[test].usual ?? '' }
}

function kindDraftOf(kind: Kind | Kind[]): ConditionDraft {
  return Array.isArray(kind) ? { test: 'anyOf', kinds: kind } : { test: kind }
}

function fieldDraftOf(field: string, test: FieldTest, value: string | number | boolean | null): FieldDraft {
  if (value === null) return { field, test: 'empty', value: '' }
  return { field, test: test === 'becomes' && typeof value === 'number' ? 'equals' : test, value: `${value}` }
}

/** A condition with several keys is several sentences, which together mean the same. */
export function conditionDraftsOf({
  kind,
  trouble,
  field = '',
  ...compared
}: AlertCondition): ConditionDraft[] {
  if (trouble) return [{ test: 'trouble' }]
  const drafts = Object.entries(compared).map(([test, value]) =>
    fieldDraftOf(field, test as FieldTest, value),
  )
  return kind ? [kindDraftOf(kind), ...drafts] : drafts
}

/** Takes 49,90 as well as 49.90. It refuses 1,250, which could mean either of two numbers. */
function numberOf({ field, test, value }: FieldDraft): number {
  const { words, unit = '', range } = COMPARISONS[test]
  const typed = value.replace(unit, '').trim()
  const number = typed === '' ? NaN : Number(typed.replace(/,(?=\d{1,2}$)/, '.'))
  const needs = `“${field} ${words}” needs`
  if (!Number.isFinite(number))
    throw new Error(`${needs} a number, such as ${unit ? '10' : '49.90 or 1250'}.`)
  if (!range) return number
  const { least, most, isWhole } = range
  if (number >= least && number <= most && (!isWhole || Number.isInteger(number))) return number
  throw new Error(`${needs} a ${isWhole ? 'whole ' : ''}number from ${least} to ${most} ${unit}.`)
}

function textOf({ field, test, value }: FieldDraft): string {
  const needs = `“${field} ${COMPARISONS[test].words}” needs`
  if (value.trim() === '') throw new Error(`${needs} the text to look for.`)
  if (value.length > LONGEST_TEXT) throw new Error(`${needs} a text of at most ${LONGEST_TEXT} characters.`)
  return value.trim()
}

/** Throws a sentence in the form's words. */
export function conditionOf(draft: ConditionDraft): AlertCondition {
  if ('field' in draft) {
    const { field, test } = draft
    if (test === 'empty') return { field, becomes: null }
    const value = COMPARISONS[test].takes === 'number' ? numberOf(draft) : textOf(draft)
    return { field, [test === 'equals' ? 'becomes' : test]: value }
  }
  if (draft.test !== 'anyOf') return draft.test === 'trouble' ? { trouble: true } : { kind: draft.test }
  if (draft.kinds.length === 0) throw new Error(`Tick at least one box under “${EVENTS.anyOf}”.`)
  return { kind: draft.kinds }
}

export function sentenceOf(draft: ConditionDraft): string {
  if (!('field' in draft))
    return draft.test === 'anyOf' ? draft.kinds.map((kind) => KINDS[kind]).join(' or ') : EVENTS[draft.test]
  const { words, unit, takes } = COMPARISONS[draft.test]
  return [draft.field, words, takes !== 'nothing' && draft.value, unit].filter(Boolean).join(' ')
}
