import { RequestError } from '../request-error.ts'

/** The longer ones first, so that `<=` is not read as `<`. */
export const OPERATORS = ['!=', '<=', '>=', '=', '<', '>'] as const

export type Operator = (typeof OPERATORS)[number]

export interface Condition {
  field: string
  operator: Operator
  /** Empty only with `=` and `!=`, where it asks whether the field is empty. */
  value: string
}

/** What every record has, and can be sorted by. A field of the same name goes first. */
const OWN_SORTS = ['changedAt', 'host']

export interface Sort {
  field: string
  /** `field` is one of the record's own properties. */
  isOwn?: boolean
  isDescending: boolean
}

function quoted(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100).toWellFormed()}…` : text)
}

function unknownField(parameter: string, name: string, fields: readonly string[]): RequestError {
  const choice = fields.length > 0 ? `Its fields are: ${fields.join(', ')}.` : 'It has no fields.'
  return new RequestError('invalid', `${parameter}: the series has no field ${quoted(name)}. ${choice}`)
}

export function checkedField(parameter: string, name: string, fields: readonly string[]): string {
  if (fields.includes(name)) return name
  throw unknownField(parameter, name, fields)
}

function conditionOn(field: string, typed: string): Condition[] {
  if (!typed.startsWith(field)) return []
  const rest = typed.slice(field.length).trimStart()
  const operator = OPERATORS.find((each) => rest.startsWith(each))
  return operator ? [{ field, operator, value: rest.slice(operator.length).trim() }] : []
}

/** Reads `price<20`. A field's name may itself hold an operator, so the longest name that fits is taken. */
export function parseWhere(typed: string, fields: readonly string[]): Condition {
  const [condition] = fields
    .toSorted((a, b) => b.length - a.length)
    .flatMap((field) => conditionOn(field, typed))
  if (!condition) {
    const end = typed.search(/!=|[<=>]/)
    if (end > 0) throw unknownField('where', typed.slice(0, end).trimEnd(), fields)
    const form = 'a field, one of = != < <= > >=, and a value, such as price<20'
    throw new RequestError('invalid', `where must be ${form}, not ${quoted(typed)}.`)
  }
  if (condition.value === '' && condition.operator !== '=' && condition.operator !== '!=') {
    const advice = `To find empty fields, use ${quoted(`${condition.field}=`)}.`
    throw new RequestError('invalid', `where: ${quoted(typed)} has no value to compare with. ${advice}`)
  }
  return condition
}

/** Reads `price` or `-price`. */
export function parseSort(typed: string, fields: readonly string[]): Sort {
  if (fields.includes(typed)) return { field: typed, isDescending: false }
  const field = typed.replace(/^-/, '')
  if (fields.includes(field)) return { field, isDescending: true }
  if (OWN_SORTS.includes(field)) return { field, isOwn: true, isDescending: field !== typed }
  throw unknownField('sort', field, fields)
}
