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

/** The combination at an index. The last input changes fastest, and those in the origin slowest. */
function inputsAt(entry: StartUrl, index: number): Inputs {
  const { inputs = {} } = entry
  const slowestFirst = new Set([...Object.keys(originInputs(entry)), ...Object.keys(inputs)])
  const picked = new Map<string, InputValue>()
  let rest = index
  for (const name of [...slowestFirst].toReversed()) {
    const values = valuesOf(inputs[name]!)
    picked.set(name, values.at(rest % values.length)!)
    rest = Math.floor(rest / values.length)
  }
  return Object.fromEntries(Object.keys(inputs).map((name) => [name, picked.get(name)!]))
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
function filledUrl({ url }: StartUrl, inputs: Inputs, keepsRoute: boolean): string {
  const tidied = tidyStartUrl(fillText(url, inputs, encodeURIComponent), keepsRoute)
  if ('problem' in tidied) throw new Error(`An entry's inputs gave an unusable URL: ${tidied.problem}.`)
  return tidied.url
}

export function combinationAt(entry: StartUrl, index: number, keepsRoute: boolean): Combination {
  const inputs = inputsAt(entry, index)
  const start = {
    url: filledUrl(entry, inputs, keepsRoute),
    json: fillStrings(entry.json, inputs),
    form: fillStrings(entry.form, inputs),
    steps: entry.steps?.map((step) => ({ ...step, set: fillStrings(step.set, inputs) })),
  }
  return { start, inputs }
}

/** The inputs that stand in the URL's host or port. */
function originInputs({ url, inputs = {} }: StartUrl): NonNullable<StartUrl['inputs']> {
  const origin = /^(?:[^/]*\/\/)?[^/?#]*/.exec(url)?.[0] ?? ''
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => origin.includes(`{${name}}`)))
}

export function countOrigins(entry: StartUrl): number {
  return countCombinations({ inputs: originInputs(entry) })
}

/** Each combination of the inputs that stand in the origin. */
export function originCombinations(entry: StartUrl): Inputs[] {
  const ofOrigin = { url: entry.url, inputs: originInputs(entry) }
  return Array.from({ length: countCombinations(ofOrigin) }, (_, index) => inputsAt(ofOrigin, index))
}

/** The combinations from index `next` up to `stop`, which are all at one origin. */
export interface InputsAtOrigin {
  origin: string
  next: number
  stop: number
}

export function splitByOrigin(entry: StartUrl): InputsAtOrigin[] {
  const first = inputsAt(entry, 0)
  const size = countCombinations(entry) / countOrigins(entry)
  return originCombinations(entry).map((inputs, index) => {
    const { origin } = new URL(filledUrl(entry, { ...first, ...inputs }, false))
    return { origin, next: index * size, stop: (index + 1) * size }
  })
}
