import { DateTime } from 'luxon'
import { tidyStartUrl } from '../reading/urls.ts'
import type { InputRange, InputValue, StartRequest, StartUrl } from './spec.ts'

export const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_-]*)\}/gu

export type Inputs = Record<string, InputValue>

/** An input's values, without a list of them all. */
interface Values {
  length: number
  at(index: number): InputValue | undefined
}

/** One combination of an entry's inputs, with the entry filled in. */
export interface Combination {
  start: StartRequest
  inputs: Inputs
}

export function dateOf(value: InputValue): DateTime {
  return DateTime.fromFormat(String(value), 'yyyy-MM-dd', { zone: 'utc', locale: 'en-US' })
}

function numbers({ from, to, step = 1, pad }: InputRange): Values {
  return {
    length: Math.floor((Number(to) - Number(from)) / step) + 1,
    at(index): InputValue {
      const value = Number(from) + index * step
      return pad === undefined ? value : (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(pad, '0')
    },
  }
}

function dates({ from, to, stepDays = 1, format = 'yyyy-MM-dd' }: InputRange): Values {
  const first = dateOf(from)
  return {
    length: Math.floor(dateOf(to).diff(first, 'days').days / stepDays) + 1,
    at: (index) => first.plus({ days: index * stepDays }).toFormat(format),
  }
}

export function valuesOf(input: InputValue[] | InputRange): Values {
  if (Array.isArray(input)) return input
  return typeof input.from === 'number' ? numbers(input) : dates(input)
}

export function countCombinations({ inputs = {} }: Pick<StartUrl, 'inputs'>): number {
  return Object.values(inputs).reduce((product, input) => product * valuesOf(input).length, 1)
}

/** The combination at an index. The last input changes fastest, as the last digit of a number does. */
function inputsAt({ inputs = {} }: Pick<StartUrl, 'inputs'>, index: number): Inputs {
  let rest = index
  const picked = Object.entries(inputs)
    .toReversed()
    .map(([name, input]) => {
      const values = valuesOf(input)
      const value = values.at(rest % values.length)
      rest = Math.floor(rest / values.length)
      return [name, value]
    })
  return Object.fromEntries(picked.toReversed())
}

/** Braces that name no input stay, since a GraphQL query is full of them. */
export function fillText(
  text: string,
  inputs: Inputs,
  encode: (value: InputValue) => string = String,
): string {
  return text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(inputs, name) ? encode(inputs[name]!) : whole,
  )
}

function fillStrings<Value>(value: Value, inputs: Inputs): Value {
  if (value === undefined) return value
  return JSON.parse(JSON.stringify(value), (_, inner) =>
    typeof inner === 'string' ? fillText(inner, inputs) : inner,
  )
}

/** For an entry that has been checked, so that each of its URLs is usable. */
export function combinationAt(entry: StartUrl, index: number, keepsRoute: boolean): Combination {
  const inputs = inputsAt(entry, index)
  const tidied = tidyStartUrl(fillText(entry.url, inputs, encodeURIComponent), keepsRoute)
  if ('problem' in tidied) throw new Error(`An entry's inputs gave an unusable URL: ${tidied.problem}.`)
  const start = {
    url: tidied.url,
    json: fillStrings(entry.json, inputs),
    form: fillStrings(entry.form, inputs),
    steps: entry.steps?.map((step) => ({ ...step, set: fillStrings(step.set, inputs) })),
  }
  return { start, inputs }
}

/** The inputs that stand in the URL's host or port. */
export function originInputs({ url, inputs = {} }: StartUrl): NonNullable<StartUrl['inputs']> {
  const origin = /^(?:[^/]*\/\/)?[^/?#]*/.exec(url)?.[0] ?? ''
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => origin.includes(`{${name}}`)))
}

/** The same combinations, as entries that each stay at one origin. */
export function splitByOrigin(entry: StartUrl): StartUrl[] {
  const ofOrigin = { inputs: originInputs(entry) }
  return Array.from({ length: countCombinations(ofOrigin) }, (_, index) => {
    const fixed = Object.entries(inputsAt(ofOrigin, index)).map(([name, value]) => [name, [value]])
    return { ...entry, inputs: { ...entry.inputs, ...Object.fromEntries(fixed) } }
  })
}
