import { jsonSteps } from '../extract/json-path.ts'
import {
  byteString,
  encodeForm,
  type Entry,
  formDecode,
  formEncode,
  fromByteString,
  MULTIPART,
  multipartPart,
  partName,
  PLAIN_TEXT,
  postOfBytes,
  URL_ENCODED,
} from './encoding.ts'
import { jsonTextAt, withJsonTextAt } from './json-edit.ts'
import type { FormValue, Post, Target } from './navigation.ts'

/** Where a parameter stands in a request, or would stand. */
interface Slot {
  value: unknown
  with(value: unknown): Target
}

export function formPost(values: Record<string, FormValue>): Post {
  const entries = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().map((item): Entry => [name, String(item)]),
  )
  return encodeForm(entries, URL_ENCODED, 'utf-8')
}

export function jsonPost(value: unknown): Post {
  return { type: 'application/json', body: JSON.stringify(value) }
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}

/** A list of `name=value`, with the way that its names and values are written. */
interface Pairs {
  pairs: string[]
  encode: (text: string) => string
  decode: (text: string) => string
}

function pairSlot({ pairs, encode, decode }: Pairs, name: string, join: (pairs: string[]) => Target): Slot {
  const keyOf = (pair: string): string => pair.split('=', 1)[0]!
  const isNamed = (pair: string): boolean => decode(keyOf(pair)) === name
  const found = pairs.find(isNamed)
  return {
    value: found && decode(found.slice(keyOf(found).length + 1)),
    with(value) {
      const written = encode(asText(value))
      if (found === undefined) return join([...pairs, `${encode(name)}=${written}`])
      return join(pairs.map((pair) => (isNamed(pair) ? `${keyOf(pair)}=${written}` : pair)))
    },
  }
}

function urlEncodedPairs(text: string, charset: string): Pairs {
  return {
    pairs: text === '' ? [] : text.split('&'),
    encode: (part) => formEncode(part, charset),
    decode: (part) => formDecode(part, charset),
  }
}

function querySlot(target: Target, name: string): Slot {
  const [, path, query = '', fragment] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(target.url)!
  // Not every server reads a plus in a query as a space.
  const encode = (part: string): string => formEncode(part, 'utf-8').replaceAll('+', '%20')
  return pairSlot({ ...urlEncodedPairs(query, 'utf-8'), encode }, name, (pairs) => ({
    ...target,
    url: `${path}?${pairs.join('&')}${fragment}`,
  }))
}

function isLongInteger(text: string): boolean {
  return /^-?[1-9]\d*$/.test(text) && !Number.isSafeInteger(Number(text))
}

/** A whole number that a double cannot hold is passed round as a string, as `parseJsonBody` gives it. */
function jsonSlot(url: string, post: Post, name: string): Slot {
  const steps = jsonSteps(name) ?? [name]
  const old = jsonTextAt(post.body, steps)
  const written = (value: unknown): string => {
    if (typeof value === 'number' && old?.startsWith('"')) return `"${value}"`
    if (typeof value === 'string' && isLongInteger(value) && /^-?\d/.test(old ?? '')) return value
    return JSON.stringify(value ?? null)
  }
  return {
    value: old === undefined || isLongInteger(old) ? old : JSON.parse(old),
    with: (value) => ({ url, post: { ...post, body: withJsonTextAt(post.body, steps, written(value)) } }),
  }
}

function multipartSlot(
  type: string,
  bytes: string,
  charset: string,
  name: string,
  join: (bytes: string) => Target,
): Slot {
  const delimiter = `--${type.split('boundary=')[1]}`
  const parts = bytes.split(delimiter)
  const isNamed = (part: string): boolean =>
    part.startsWith(`\r\nContent-Disposition: form-data; name="${partName(name, charset)}"\r\n`)
  const found = parts.find(isNamed)
  return {
    value: found && fromByteString(found.slice(found.indexOf('\r\n\r\n') + 4, -2), charset),
    with(value) {
      const written = multipartPart([name, asText(value).replaceAll(delimiter, '')], charset)
      const edited = found
        ? parts.map((part) => (isNamed(part) ? written : part))
        : parts.toSpliced(-1, 0, written)
      return join(edited.join(delimiter))
    },
  }
}

function bodySlot(url: string, post: Post, name: string): Slot {
  const { type, body, charset = 'utf-8' } = post
  if (type.startsWith(URL_ENCODED)) {
    return pairSlot(urlEncodedPairs(body, charset), name, (pairs) => ({
      url,
      post: { ...post, body: pairs.join('&') },
    }))
  }
  if (!type.startsWith(MULTIPART) && type !== PLAIN_TEXT) return jsonSlot(url, post, name)

  const bytes = Buffer.from(body, post.isBase64 ? 'base64' : 'utf8').toString('latin1')
  const join = (edited: string): Target => ({ url, post: postOfBytes(type, edited, charset) })
  if (type !== PLAIN_TEXT) return multipartSlot(type, bytes, charset, name, join)
  const lines: Pairs = {
    pairs: bytes.split('\r\n').slice(0, -1),
    encode: (part) => byteString(part, charset),
    decode: (part) => fromByteString(part, charset),
  }
  return pairSlot(lines, name, (pairs) => join(`${pairs.join('\r\n')}\r\n`))
}

function slotOf(target: Target, name: string): Slot {
  const inQuery = querySlot(target, name)
  if (!target.post) return inQuery
  const inBody = bodySlot(target.url, target.post, name)
  return inBody.value === undefined && inQuery.value !== undefined ? inQuery : inBody
}

/** A query parameter, or for a POST a form field or a path in its JSON. Undefined if the request lacks it. */
export function paramOf(target: Target, name: string): unknown {
  return slotOf(target, name).value
}

/** The same request with one parameter set, and all else byte for byte. Outside JSON, a list is written as JSON. */
export function withParam(target: Target, name: string, value: unknown): Target {
  return slotOf(target, name).with(value)
}
