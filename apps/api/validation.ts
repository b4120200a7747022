import type { FastifySchemaCompiler } from 'fastify'
import { Compile, type Validator } from 'typebox/compile'
import { RequestError } from '../core/request-error.ts'
import { explain, isObject, pathTo, type Explainer, type Shape } from './explain.ts'
import { COMPONENTS } from './schemas/common.ts'

const MAX_NESTING = 32

/** Crawled text that is read and never stored, so that any character may be in it. */
const RAW_FIELDS = new Set(['html', 'robotsTxt'])

const NOUNS: Record<string, string> = { querystring: 'query parameter', headers: 'header' }

const validators = new WeakMap<Shape, Validator>()

/** Compiles each schema on first use, which keeps some eighty compilations out of start-up. */
export function fits(shape: Shape, value: unknown): boolean {
  const validator = validators.get(shape) ?? Compile(COMPONENTS, shape)
  validators.set(shape, validator)
  return validator.Check(value)
}

interface Flaw {
  keys: (string | number)[]
  words: string
}

/** Finds what Postgres or JSON could not keep as it was sent. The path is built only when something is found. */
function flawIn(value: unknown, depth: number): Flaw | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return { keys: [], words: 'has a NUL character. Take it out.' }
    if (!value.isWellFormed())
      return { keys: [], words: 'has half of a surrogate pair. Send whole characters.' }
  }
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return { keys: [], words: 'is a number too large to keep exactly. In meta, send such a number as text.' }
  }
  if (typeof value !== 'object' || value === null) return undefined
  if (depth > MAX_NESTING) return { keys: [], words: `is nested more than ${MAX_NESTING} levels deep.` }
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === '__proto__') return { keys: [key], words: 'cannot be a key. Choose another name.' }
    if (depth === 0 && typeof inner === 'string' && RAW_FIELDS.has(String(key))) continue
    const flaw = flawIn(key, depth) ?? flawIn(inner, depth + 1)
    if (flaw) return { keys: [key, ...flaw.keys], words: flaw.words }
  }
  return undefined
}

function sentenceFor({ keys, words }: Flaw): string {
  let path = ''
  for (const key of keys) path = typeof key === 'number' ? `${path}[${key}]` : pathTo(path, key)
  return `${path.toWellFormed() || 'The body'} ${words}`
}

/** A query is all text, so its numbers are read here. A body is taken as it is. */
function withNumbers(shape: Shape, query: unknown): unknown {
  if (!isObject(query)) return query
  const entries = Object.entries(query).map(([key, value]) => {
    const type = shape.properties?.[key]?.type
    const isNumeric = (type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(String(value))
    return [key, isNumeric ? Number(value) : value]
  })
  return Object.fromEntries(entries)
}

export const compileValidator: FastifySchemaCompiler<Shape> = ({ schema, httpPart = 'body' }) => {
  const explainer: Explainer = {
    fits,
    resolve: (name) => COMPONENTS[name] ?? {},
    noun: NOUNS[httpPart] ?? 'field',
  }

  function problemWith(value: unknown): RequestError | undefined {
    const flaw = flawIn(value, 0)
    if (flaw) return new RequestError(httpPart === 'params' ? 'not_found' : 'invalid', sentenceFor(flaw))
    if (fits(schema, value)) return undefined
    if (value === null || value === undefined) {
      return new RequestError('invalid', `The body is empty. Send a JSON object${neededIn(schema)}.`)
    }
    return new RequestError('invalid', explain(schema, value, '', explainer))
  }

  return (sent: unknown) => {
    const value = httpPart === 'querystring' ? withNumbers(schema, sent) : sent
    const error = problemWith(value)
    return error ? { error } : { value }
  }
}

function neededIn({ required = [] }: Shape): string {
  return required.length > 0 ? ` with ${required.join(', ')}` : ''
}
