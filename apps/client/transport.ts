import { TreadlightError, errorOf } from './error.ts'
import { ROUTES, type Operations } from './openapi.ts'

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. It may end in a path. In a browser it may be relative to the page. */
  baseUrl: string
  apiKey?: string
  /** Default: the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export type OperationId = keyof Operations
export type Output<Id extends OperationId> = Operations[Id]['output']
export type Input<Id extends OperationId> = Operations[Id]['input'] & {
  headers?: Record<string, string | undefined>
  signal?: AbortSignal
}

/** The input may be left out where no part of it is required. */
export type InputArguments<Id extends OperationId> = object extends Operations[Id]['input']
  ? [input?: Input<Id>]
  : [input: Input<Id>]

export interface AnyInput {
  path?: Record<string, string>
  query?: Record<string, string | string[] | number | boolean | undefined>
  body?: unknown
  headers?: Record<string, string | undefined>
  signal?: AbortSignal
}

/** A list gives one entry for each of its values. */
function definedEntries(values: AnyInput['query'] = {}): [string, string][] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [value].flat().map((each): [string, string] => [name, String(each)]))
}

function urlOf(baseUrl: string, id: OperationId, input: AnyInput): string {
  const path = ROUTES[id].path.replaceAll(/\{(\w+)\}/g, (_, name: string) => {
    const value = input.path?.[name]
    // URL parsers resolve dot segments, even encoded ones, which would make this a call of another route.
    if (!value || /^\.\.?$/.test(value)) throw new TypeError(`${id} cannot take "${value}" as path.${name}.`)
    return encodeURIComponent(value)
  })
  const query = new URLSearchParams(definedEntries(input.query)).toString()
  return baseUrl.replace(/\/+$/, '') + path + (query && `?${query}`)
}

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause
  return inner instanceof Error ? reasonOf(inner) : error.message
}

async function overNetwork<Result>(
  { baseUrl }: ClientOptions,
  { signal }: AnyInput,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (cause) {
    signal?.throwIfAborted()
    const service = baseUrl ? `the service at ${baseUrl}` : 'the service'
    throw new TreadlightError(0, `No answer from ${service}: ${reasonOf(cause)}.`, { cause })
  }
}

export async function send(options: ClientOptions, id: OperationId, input: AnyInput = {}): Promise<Response> {
  if (!Object.hasOwn(ROUTES, id)) throw new TypeError(`The API has no operation named ${id}.`)
  const url = urlOf(options.baseUrl, id, input)
  const body = input.body === undefined ? undefined : JSON.stringify(input.body)
  const headers = new Headers(definedEntries(input.headers))
  if (options.apiKey) headers.set('authorization', `Bearer ${options.apiKey}`)
  if (body !== undefined) headers.set('content-type', 'application/json')

  const request = options.fetch ?? fetch
  const init = { method: ROUTES[id].method, headers, body, signal: input.signal }
  const response = await overNetwork(options, input, () => request(url, init))
  if (response.status >= 400) throw await errorOf(response)
  return response
}

export async function receive(
  options: ClientOptions,
  id: OperationId,
  input: AnyInput = {},
): Promise<unknown> {
  const response = await send(options, id, input)
  const text = await overNetwork(options, input, () => response.text())
  if (ROUTES[id].answer === 'nothing') return undefined
  if (ROUTES[id].answer === 'text') return text
  try {
    return JSON.parse(text)
  } catch {
    const advice = 'Check the address of the service, or use raw() for a 304 or another format.'
    throw new TreadlightError(response.status, `The answer to ${id} is not JSON. ${advice}`)
  }
}
