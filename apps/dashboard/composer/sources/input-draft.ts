import { DateTime } from 'luxon'
import type { StartUrl } from '../../../client/index.ts'
import { linesIn } from '../../rules/rules-draft.ts'
import { FormError } from '../../words/errors.ts'
import { given, needed, numberIn } from '../typed.ts'

type Input = NonNullable<StartUrl['inputs']>[string]

export const INPUT_KINDS = {
  list: 'Each of a list',
  numbers: 'Each number in a range',
  dates: 'Each date in a range',
}

/** The values that a `{name}` takes in turn. */
export interface InputDraft {
  name: string
  kind: keyof typeof INPUT_KINDS
  list: string
  from: string
  to: string
  step: string
  pad: string
  format: string
  /** The list's values that were stored as numbers, and stay so. */
  numbers: number[]
}

export const inputLabel = (name: string): string => `{${name}} is`

export function inputDraftOf(name: string, input: Input = []): InputDraft {
  const blank = { name, list: '', from: '', to: '', step: '', pad: '', format: '', numbers: [] }
  if (Array.isArray(input))
    return {
      ...blank,
      kind: 'list',
      list: input.join('\n'),
      numbers: input.filter((value) => typeof value === 'number'),
    }
  const { from, to, step = '', stepDays = step, pad = '', format = '' } = input
  const kind = typeof from === 'number' ? 'numbers' : 'dates'
  return {
    ...blank,
    kind,
    from: String(from),
    to: String(to),
    step: String(stepDays),
    pad: String(pad),
    format,
  }
}

export function inputOf(
  { name, kind, list, from, to, step, pad, format, numbers }: InputDraft,
  part: string,
): Input {
  if (kind === 'list') {
    const label = `Values of ${name}`
    const asNumber = new Map(numbers.map((value) => [String(value), value]))
    return linesIn(needed(list, { label, part }))!.map((value) => asNumber.get(value) ?? value)
  }
  if (!from || !to)
    throw new FormError({ label: inputLabel(name), part }, `The range of {${name}} needs a start and an end.`)
  return kind === 'numbers'
    ? { from: Number(from), to: Number(to), step: numberIn(step), pad: numberIn(pad) }
    : { from, to, stepDays: numberIn(step), format: given(format) }
}

export function firstValueOf({ kind, list, from, pad, format }: InputDraft): string {
  if (kind === 'list') return list.trim().split('\n', 1)[0]!.trim()
  if (kind === 'numbers') return from.padStart(Number(pad), '0')
  return DateTime.fromISO(from, { locale: 'en-US' }).toFormat(given(format) ?? 'yyyy-MM-dd')
}

export function inputWords({ name, kind, list, from, to }: InputDraft): string {
  return kind === 'list'
    ? `${name} in a list of ${linesIn(list)?.length ?? 0}`
    : `${name} from ${from || '…'} to ${to || '…'}`
}
