import { v4 as uuid } from 'uuid'
import type { StartUrl, Step } from '../../../client/index.ts'
import { FormError } from '../../words/errors.ts'
import { withoutScheme } from '../../words/urls.ts'
import { isSame } from '../same.ts'
import { at, given, needed } from '../typed.ts'
import { firstValueOf, inputDraftOf, inputOf, inputWords, type InputDraft } from './input-draft.ts'
import { valueDraftsOf, valuesOf, type FoundForm, type ValueDraft } from './value-draft.ts'

const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_-]*)\}/gu

export const SEARCH_KINDS = {
  steps: 'Fill in a form on the page',
  url: 'Only open the address',
  form: 'Post fields to it',
  json: 'Post JSON to it',
}

export interface StepDraft {
  id: string
  form: string
  click: string
  values: ValueDraft[]
  buttons?: FoundForm['buttons']
}

/** A start entry that is more than a URL. */
export interface SearchDraft {
  id: string
  url: string
  kind: keyof typeof SEARCH_KINDS
  steps: StepDraft[]
  fields: ValueDraft[]
  json: string
  /** Also those that nothing names just now, so that retyping a `{name}` does not lose its values. */
  inputs: InputDraft[]
  meta?: unknown
  stored?: StartUrl
}

export const formLabel = (index: number): string =>
  index === 0 ? 'Selector of the form' : `Selector of form ${index + 1}`

export function isSearch({ inputs, steps, form, json }: StartUrl): boolean {
  return [inputs, steps, form, json].some((value) => value !== undefined)
}

export function stepDraftOf({ form, click = '', set }: Step = { form: 'form' }): StepDraft {
  return { id: uuid(), form, click, values: valueDraftsOf(set) }
}

export function freshSearch(): SearchDraft {
  return { id: uuid(), url: '', kind: 'steps', steps: [stepDraftOf()], fields: [], json: '', inputs: [] }
}

export function searchDraftOf(stored: StartUrl): SearchDraft {
  const { url, inputs = {}, steps, form, json } = stored
  return {
    id: uuid(),
    url,
    kind: json === undefined ? (form ? 'form' : steps ? 'steps' : 'url') : 'json',
    steps: (steps ?? []).map((step) => stepDraftOf(step)),
    fields: valueDraftsOf(form),
    json: json === undefined ? '' : JSON.stringify(json, null, 2),
    inputs: Object.entries(inputs).map(([name, input]) => inputDraftOf(name, input)),
    meta: stored.meta,
    stored,
  }
}

export function searchWithForm(url: string, { form, fields, buttons }: FoundForm): SearchDraft {
  const values = fields.map((found) => ({ id: uuid(), name: found.name, text: '', found }))
  return { ...freshSearch(), url, steps: [{ id: uuid(), form, click: '', values, buttons }] }
}

/** A stored entry may post first, and then go on through forms. */
export function hasSteps({ kind, stored }: SearchDraft): boolean {
  return kind === 'steps' || (stored?.steps !== undefined && kind !== 'url' && stored[kind] !== undefined)
}

function namesIn(draft: SearchDraft): Set<string> {
  const { url, kind, steps, fields, json, inputs } = draft
  const values = [
    ...(hasSteps(draft) ? steps.flatMap((step) => step.values) : []),
    ...(kind === 'form' ? fields : []),
  ]
  const strings = (kind === 'json' && json.match(/"(?:[^"\\]|\\.)*"/g)) || []
  const names = [url, ...values.map(({ text }) => text), ...strings].flatMap((text) => {
    // A GraphQL query has braces of its own.
    const hasOwnBraces = /[{}]/.test(text.replace(PLACEHOLDER, ''))
    const all = Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name)
    return hasOwnBraces ? all.filter((name) => inputs.some((input) => input.name === name)) : all
  })
  return new Set(names)
}

/** An input for each `{name}`, and the stored ones that only rules read. */
export function inputsIn(draft: SearchDraft): InputDraft[] {
  const names = namesIn(draft)
  const named = draft.stored && namesIn(searchDraftOf(draft.stored))
  const kept = draft.inputs.filter(
    ({ name }) => names.has(name) || (draft.stored?.inputs?.[name] && !named?.has(name)),
  )
  const added = [...names].filter((name) => !kept.some((input) => input.name === name))
  return [...kept, ...added.map((name) => inputDraftOf(name))]
}

function stepOf({ form, click, values }: StepDraft, index: number, part: string): Step {
  const set = valuesOf(values)
  return {
    form: needed(form, { label: formLabel(index), part }),
    set: Object.keys(set).length > 0 ? set : undefined,
    click: given(click),
  }
}

function jsonIn(text: string, part: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new FormError(
      { label: 'JSON to post', part },
      `This is not valid JSON. ${(error as Error).message}`,
    )
  }
}

export function entryOf(draft: SearchDraft, part: string): StartUrl {
  const { kind, stored } = draft
  if (stored && isSame(draft, searchDraftOf(stored))) return stored
  return at({ part }, () => {
    const url = needed(draft.url, { label: 'Address', part })
    const steps = hasSteps(draft) ? draft.steps.map((step, index) => stepOf(step, index, part)) : []
    const inputs = inputsIn(draft).map((input) => [input.name, inputOf(input, part)] as const)
    return {
      url,
      meta: draft.meta,
      inputs: inputs.length > 0 ? Object.fromEntries(inputs) : undefined,
      steps: steps.length > 0 ? steps : undefined,
      form: kind === 'form' ? valuesOf(draft.fields) : undefined,
      json: kind === 'json' ? jsonIn(draft.json, part) : undefined,
    }
  })
}

export function searchWords(draft: SearchDraft): string {
  return [withoutScheme(draft.url), ...inputsIn(draft).map(inputWords)].filter(Boolean).join(', ')
}

function withFirstValues(text: string, inputs: InputDraft[], encode: (value: string) => string): string {
  return text.replace(PLACEHOLDER, (whole, name: string) => {
    const input = inputs.find((each) => each.name === name)
    return input ? encode(firstValueOf(input).toWellFormed()) : whole
  })
}

/** The address with each input's first value, for a look at the site. */
export function firstUrlOf({ url, inputs }: SearchDraft): string {
  return withFirstValues(url.trim(), inputs, encodeURIComponent)
}

/** What the first search sends, for a sample of its results. Throws while it is unfinished. */
export function firstSearchOf(draft: SearchDraft): StartUrl {
  const { steps, form, json } = entryOf(draft, '')
  const inJson = (value: string): string => JSON.stringify(value).slice(1, -1)
  const sent = JSON.parse(withFirstValues(JSON.stringify({ steps, form, json }), draft.inputs, inJson))
  return { url: firstUrlOf(draft), ...sent }
}
