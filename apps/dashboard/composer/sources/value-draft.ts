import { v4 as uuid } from 'uuid'
import type { Preflight, Step } from '../../../client/index.ts'

type Values = NonNullable<Step['set']>

export type FoundForm = Preflight['forms'][number]

/** What is sent for one field of a site's form. */
export interface ValueDraft {
  id: string
  name: string
  text: string
  stored?: Values[string]
  /** What the check of the site saw of the field. */
  found?: FoundForm['fields'][number]
}

const textOf = (value: Values[string]): string => [value].flat().join(', ')

export function freshValue(): ValueDraft {
  return { id: uuid(), name: '', text: '' }
}

export function valueDraftsOf(values: Values = {}): ValueDraft[] {
  return Object.entries(values).map(([name, stored]) => ({ id: uuid(), name, text: textOf(stored), stored }))
}

function valueOf({ text, stored, found }: ValueDraft): Values[string] {
  if (stored !== undefined && text === textOf(stored)) return stored
  if (Array.isArray(stored)) return text.split(/,\s*/)
  const mayTick = found ? found.type === 'checkbox' : typeof stored !== 'string'
  return mayTick && /^(?:true|false)$/.test(text) ? text === 'true' : text
}

/** A field that was left blank keeps the value that the site gives it. */
export function valuesOf(drafts: ValueDraft[]): Values {
  const filled = drafts.filter(({ text, stored }) => text !== '' || stored === '')
  const nameless = filled.find(({ name }) => name.trim() === '')
  if (nameless) throw new Error(`The value “${nameless.text}” needs the name of its field.`)
  const twice = filled.find(({ name }, index) => filled.findIndex((other) => other.name === name) < index)
  if (twice) throw new Error(`The field “${twice.name}” is given twice. Remove one.`)
  return Object.fromEntries(filled.map((draft) => [draft.name.trim(), valueOf(draft)]))
}
