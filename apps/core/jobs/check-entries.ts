import type { FormValue } from '../reading/navigation/navigation.ts'
import { figure } from '../words.ts'
import { checkedSelector, checkedUrl, refuse } from './checks.ts'
import {
  countCombinations,
  countOrigins,
  dateOf,
  fillText,
  originCombinations,
  PLACEHOLDER,
  valuesOf,
  type Inputs,
} from './inputs.ts'
import { MAX_COMBINATIONS, MAX_URLS, type InputRange, type InputValue, type StartUrl } from './spec.ts'
import { identityOf, submits } from './start-request.ts'

export type TypedEntry = string | StartUrl

const MOST_ORIGINS = 10_000
/** An entry's body and steps are stored with each of its pages. */
const MOST_REQUEST_BYTES = 64 * 1024
const PASSWORD = /(?:^|[^a-z])(?:pass|pwd)$|pass_?(?:word|wd|phrase|code|wort)|contrase[nñ]a|mot_?de_?passe/i

function checkDates(at: string, range: InputRange): void {
  for (const key of ['from', 'to'] as const) {
    if (!dateOf(range[key]).isValid)
      refuse(
        `${at}.${key} must be a date such as "2026-01-31". For a range of numbers, leave the quotes out of both ends`,
      )
  }
  if (range.step !== undefined || range.pad !== undefined)
    refuse(`${at} is a range of dates, which takes stepDays and format, not step or pad`)
  // Other libraries' tokens. Luxon would write them out as letters, or as minutes.
  if (/YY|mm|%[a-zA-Z]|DD(?=.)|(?<=[^D])DD/.test(range.format?.replace(/'[^']*'|^D+$/g, '') ?? ''))
    refuse(`${at}.format must use Luxon's tokens: yyyy for the year, MM for the month and dd for the day`)
}

function checkedInput(at: string, input: InputValue[] | InputRange): InputValue[] | InputRange {
  if (Array.isArray(input)) return [...new Set(input)]
  if (typeof input.from === 'string' || typeof input.to === 'string') checkDates(at, input)
  else if (input.stepDays !== undefined || input.format !== undefined)
    refuse(`${at} is a range of numbers, which takes step and pad, not stepDays or format`)
  const step = input.stepDays === undefined ? 'step' : 'stepDays'
  if (input[step] === 0) refuse(`${at}.${step} cannot be 0`)
  if (valuesOf(input).length < 1)
    refuse(`${at} never gets from ${input.from} to ${input.to}. Swap them, or give a negative step`)
  return input
}

/** Every string in a JSON value, and every key, each with its path. */
function* walk(at: string, value: unknown): Generator<{ at: string; key?: string; text?: string }> {
  if (typeof value === 'string') yield { at, text: value }
  if (typeof value !== 'object' || value === null) return
  for (const [key, inner] of Object.entries(value)) {
    const path = Array.isArray(value) ? `${at}[${key}]` : `${at}.${key.slice(0, 80)}`
    if (typeof inner === 'string' || typeof inner === 'number') yield { at: path, key }
    yield* walk(path, inner)
  }
}

function checkValues(at: string, { url, json, form, steps = [], inputs = {} }: StartUrl): void {
  const sets = steps.flatMap(({ set }, index): [string, Record<string, FormValue> | undefined][] => [
    [`steps[${index}].set`, set],
  ])
  const used = new Set<string>()
  for (const [name, part] of [['url', url], ['json', json], ['form', form], ...sets] as const) {
    for (const { at: path, key, text = '' } of walk(`${at}.${name}`, part)) {
      if (key !== undefined && PASSWORD.test(key))
        refuse(`${path} looks like a password, and Treadlight never logs in`)
      // A text with braces of its own, such as a GraphQL query, may well have some round a single word.
      const hasOwnBraces = /[{}]/.test(text.replace(PLACEHOLDER, ''))
      for (const [whole, input = ''] of text.matchAll(PLACEHOLDER)) {
        if (Object.hasOwn(inputs, input)) used.add(input)
        else if (!hasOwnBraces)
          refuse(
            `${path} has ${whole}, but ${at}.inputs has no "${input}". Inputs: ${Object.keys(inputs).join(', ') || 'none'}`,
          )
      }
    }
  }
  for (const [name, input] of Object.entries(inputs)) {
    if (used.has(name) || valuesOf(input).length === 1) continue
    refuse(
      `${at}.inputs.${name} is not used, so each of its values would ask for the same. Write {${name}} in url, form, json or a step's set`,
    )
  }
}

/** The value of each input that makes the longest URL. */
function longestInputs({ inputs = {} }: StartUrl): Inputs {
  const size = (value: InputValue): number => encodeURIComponent(value).length
  const longest = Object.entries(inputs).map(([name, input]) => {
    const values = valuesOf(input)
    const candidates = Array.isArray(input) ? input : [values.at(0)!, values.at(values.length - 1)!]
    return [name, candidates.reduce((most, value) => (size(value) > size(most) ? value : most))]
  })
  return Object.fromEntries(longest)
}

function checkedTemplate(at: string, typed: StartUrl): StartUrl {
  const inputs = Object.entries(typed.inputs ?? {}).map(([name, input]) => {
    if (`{${name}}`.replace(PLACEHOLDER, '') !== '')
      refuse(
        `${at}.inputs: ${JSON.stringify(name.slice(0, 40))} cannot name an input. Use letters, digits, _ and -, and start with a letter`,
      )
    return [name, checkedInput(`${at}.inputs.${name}`, input)] as const
  })
  // A browser's address bar encodes the braces.
  const url = inputs.reduce((text, [name]) => text.replaceAll(`%7B${name}%7D`, `{${name}}`), typed.url.trim())
  const entry = { ...typed, url, inputs: Object.fromEntries(inputs) }
  checkValues(at, entry)
  checkCombinations(at, [entry])
  if (countOrigins(entry) > MOST_ORIGINS)
    refuse(
      `${at}.url has inputs in its host that stand for more than ${figure(MOST_ORIGINS)} hosts. Split them over entries`,
    )
  const longest = longestInputs(entry)
  for (const ofOrigin of originCombinations(entry))
    checkedUrl(`${at}.url`, fillText(url, { ...longest, ...ofOrigin }, encodeURIComponent))
  return entry
}

function checkedEntry(at: string, typed: TypedEntry, keepsRoute: boolean): StartUrl {
  if (typeof typed === 'string') return { url: checkedUrl(at, typed, keepsRoute) }
  const { inputs = {}, ...entry } = typed
  const { json, form, steps = [] } = entry
  if (json !== undefined && form !== undefined) refuse(`${at} has both json and form. A request has one body`)
  if (Buffer.byteLength(JSON.stringify([json, form, steps])) > MOST_REQUEST_BYTES)
    refuse(
      `${at} has more than ${MOST_REQUEST_BYTES / 1024} KiB in json, form and steps. Give long lists as inputs`,
    )
  for (const [index, step] of steps.entries()) {
    checkedSelector(`${at}.steps[${index}].form`, step.form)
    if (step.click !== undefined) checkedSelector(`${at}.steps[${index}].click`, step.click)
  }
  if (Object.keys(inputs).length > 0) return checkedTemplate(at, typed)
  if (submits(entry)) checkValues(at, entry)
  return { ...entry, url: checkedUrl(at, entry.url, keepsRoute) }
}

export function checkCombinations(field: string, entries: StartUrl[]): void {
  const total = entries.reduce((sum, entry) => sum + (entry.inputs ? countCombinations(entry) : 0), 0)
  if (total <= MAX_COMBINATIONS) return
  refuse(
    `${field} has inputs that stand for ${figure(total)} combinations; the limit is ${figure(MAX_COMBINATIONS)}. Split them over jobs`,
  )
}

function isBlank(entry: TypedEntry): boolean {
  return (typeof entry === 'string' ? entry : entry.url).trim() === ''
}

/** Tidies a list of entries and drops blank ones. A repeated entry keeps its first place and its first `meta`. */
export function distinctEntries(field: string, entries: TypedEntry[], keepsRoutes: boolean): StartUrl[] {
  const distinct = new Map<string, StartUrl>()
  let origins = 0
  for (const [index, typed] of entries.entries()) {
    if (isBlank(typed)) continue
    const entry = checkedEntry(`${field}[${index}]`, typed, keepsRoutes)
    if (entry.inputs && (origins += countOrigins(entry)) > MAX_URLS)
      refuse(
        `${field} has inputs that stand for more than ${figure(MAX_URLS)} hosts in all. Split them over jobs`,
      )
    const identity = identityOf(entry)
    if (distinct.get(identity)?.meta === undefined) distinct.set(identity, entry)
  }
  return [...distinct.values()]
}

export function startEntriesOf(typed: TypedEntry[], keepsRoutes: boolean): StartUrl[] {
  const given = typed.reduce((sum, entry) => sum + Number(!isBlank(entry)), 0)
  if (given === 0) refuse('urls has only blank entries. Give at least one URL')
  if (given > MAX_URLS)
    refuse(`urls has ${figure(given)} entries; the limit is 100,000. Split them over jobs`)
  const entries = distinctEntries('urls', typed, keepsRoutes)
  checkCombinations('urls', entries)
  return entries
}
