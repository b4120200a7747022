import { shortened } from '../core/words.ts'
import { didYouMean } from './near-miss.ts'

/** The JSON Schema keywords that requests use. */
export interface Shape {
  $ref?: string
  anyOf?: Shape[]
  type?: string
  enum?: string[]
  properties?: Record<string, Shape>
  required?: string[]
  additionalProperties?: boolean | Shape
  maxProperties?: number
  items?: Shape
  minItems?: number
  maxItems?: number
  minimum?: number
  maximum?: number
  minLength?: number
  maxLength?: number
  description?: string
}

export interface Explainer {
  fits(shape: Shape, value: unknown): boolean
  resolve(reference: string): Shape
  /** What a key is called here: "field" or "query parameter". */
  noun: string
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function pathTo(path: string, key: string): string {
  return path === '' ? shortened(key) : `${path}.${shortened(key)}`
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list'
  if (isObject(value)) return 'an object'
  return typeof value === 'string' ? `the text ${JSON.stringify(shortened(value))}` : String(value)
}

function figure(limit: number | undefined): string {
  return limit?.toLocaleString('en-US') ?? 'any number'
}

function hasType(shape: Shape, value: unknown): boolean {
  if (shape.type === 'integer') return Number.isInteger(value)
  if (shape.type === 'number') return Number.isFinite(value)
  if (shape.type === 'array') return Array.isArray(value)
  if (shape.type === 'object') return isObject(value)
  return shape.type === 'null' ? value === null : shape.type === typeof value
}

function wanted(shape: Shape): string {
  return shape.enum ? `one of ${shape.enum.join(', ')}` : (TYPE_NAMES[shape.type ?? ''] ?? 'valid')
}

function explainObject(shape: Shape, value: object, path: string, explainer: Explainer): string {
  const { properties = {}, additionalProperties: others } = shape
  const known = Object.keys(properties)
  const keys = Object.keys(value)
  const stray = others === false ? keys.find((key) => !known.includes(key)) : undefined
  if (stray !== undefined) {
    const choice = known.length > 0 ? `Allowed: ${known.join(', ')}.` : 'This call takes none.'
    return `${pathTo(path, stray)} is not a known ${explainer.noun}.${didYouMean(stray, known)} ${choice}`
  }
  const missing = shape.required?.find((key) => !keys.includes(key))
  if (missing) return `${pathTo(path, missing)} is required. ${properties[missing]?.description ?? ''}`.trim()
  if (keys.length > (shape.maxProperties ?? Infinity)) {
    return `${path} has ${figure(keys.length)} entries; the limit is ${figure(shape.maxProperties)}.`
  }
  for (const [key, inner] of Object.entries(value)) {
    const innerShape = known.includes(key) ? properties[key] : others
    if (typeof innerShape === 'object' && !explainer.fits(innerShape, inner)) {
      return explain(innerShape, inner, pathTo(path, key), explainer)
    }
  }
  return `${path || 'The body'} is not valid.`
}

function explainList(shape: Shape, list: unknown[], path: string, explainer: Explainer): string {
  if (list.length < (shape.minItems ?? 0)) return `${path} is empty. Give at least one entry.`
  if (list.length > (shape.maxItems ?? Infinity)) {
    return `${path} has ${figure(list.length)} entries; the limit is ${figure(shape.maxItems)}.`
  }
  const { items = {} } = shape
  const index = list.findIndex((item) => !explainer.fits(items, item))
  return explain(items, list[index], `${path}[${index}]`, explainer)
}

function explainText(shape: Shape, value: string, path: string): string {
  if (shape.enum)
    return `${path} must be ${wanted(shape)}, not ${shown(value)}.${didYouMean(value, shape.enum)}`
  if (value.length < (shape.minLength ?? 0)) return `${path} is empty. Give it a value.`
  return `${path} has ${figure(value.length)} characters; the limit is ${figure(shape.maxLength)}.`
}

/**
 * The first fault of a value that does not fit its schema, as a sentence. A validator's own errors
 * list every branch of a union; this follows the one branch that has the value's type.
 */
export function explain(schema: Shape, value: unknown, path: string, explainer: Explainer): string {
  const choices = (schema.anyOf ?? [schema]).map((each) => (each.$ref ? explainer.resolve(each.$ref) : each))
  const shape = choices.find((each) => hasType(each, value))
  if (!shape) {
    const advice = value === null && path !== '' ? ' To give no value, leave it out.' : ''
    return `${path || 'The body'} must be ${choices.map(wanted).join(', or ')}, not ${shown(value)}.${advice}`
  }
  if (Array.isArray(value)) return explainList(shape, value, path, explainer)
  if (isObject(value)) return explainObject(shape, value, path, explainer)
  if (typeof value === 'string') return explainText(shape, value, path)
  return `${path} must be from ${figure(shape.minimum)} to ${figure(shape.maximum)}, not ${shown(value)}.`
}
