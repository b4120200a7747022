import type { AnyInput, OperationId } from '../../client/transport.ts'
import { RequestError } from '../../core/request-error.ts'
import { DEFAULT_PURPOSE, type Tool } from './tools.ts'

export type Arguments = Record<string, unknown>

interface Schema {
  $ref?: string
  properties?: Record<string, object>
  required?: string[]
}

interface Parameter {
  name: string
  in: 'path' | 'query' | 'header'
  description?: string
  schema: object
}

interface Operation {
  operationId: string
  parameters?: Parameter[]
  requestBody?: { content: { 'application/json': { schema: Schema } } }
}

/** The parts of the API's description that say what a call takes. */
export interface OpenApi {
  paths: Record<string, Record<string, Operation>>
  components: { schemas: Record<string, Schema> }
}

/** What a call of the API takes, apart from headers. */
export interface Signature {
  id: OperationId
  parameters: Parameter[]
  body?: Schema
}

export const DEFAULT_LIMIT = 20
/** The official clients give a call up after 60 s. */
export const LONGEST_WAIT_SECONDS = 50

const COMPONENTS = '#/components/schemas/'
const REFERENCE = /"\$ref":"#\/components\/schemas\/(\w+)"/g

/** Where an argument differs from the API's. */
const OWN_KEYWORDS: Record<string, object> = {
  purpose: {
    description: `What the data is for. Sites may reserve some uses. Default: \`${DEFAULT_PURPOSE}\`.`,
  },
  limit: { description: `The most items to give. Fewer come if they are large. Default: ${DEFAULT_LIMIT}.` },
  wait: { maximum: LONGEST_WAIT_SECONDS },
}

const TEXT_OFFSET = {
  type: 'integer',
  minimum: 0,
  description: 'Where to start in a text that is too long for one result, as `cut` gives it.',
}

export function signatureOf({ paths, components }: OpenApi, id: OperationId): Signature {
  const operations = Object.values(paths).flatMap((methods) => Object.values(methods))
  const { parameters = [], requestBody } = operations.find(({ operationId }) => operationId === id)!
  const name = requestBody?.content['application/json'].schema.$ref?.slice(COMPONENTS.length)
  return {
    id,
    parameters: parameters.filter((parameter) => parameter.in !== 'header'),
    body: name === undefined ? undefined : components.schemas[name],
  }
}

/** A tool's schema must stand alone, so it takes along the components that it refers to. */
function withDefinitions(schema: object, { components }: OpenApi): object {
  const $defs: Record<string, Schema | undefined> = {}
  const unread: unknown[] = [schema]
  for (const part of unread) {
    for (const [, name = ''] of JSON.stringify(part).matchAll(REFERENCE))
      if (!$defs[name]) unread.push(($defs[name] = components.schemas[name]))
  }
  const whole = unread.length > 1 ? { ...schema, $defs } : schema
  return JSON.parse(JSON.stringify(whole).replaceAll(COMPONENTS, '#/$defs/'))
}

export function inputSchemaOf(tool: Tool, openApi: OpenApi): object {
  const { parameters, body } = signatureOf(openApi, tool.operation)
  const ofPages = tool.pages ? signatureOf(openApi, tool.pages).parameters : []
  const all = [
    ...Object.entries(body?.properties ?? {}),
    ...[...parameters, ...ofPages].map(
      ({ name, schema, description }) => [name, { ...schema, description }] as const,
    ),
    ...(body ? [] : [['textOffset', TEXT_OFFSET] as const]),
  ]
  const listed = all
    .filter(([name]) => !tool.unlisted?.includes(name))
    .map(([name, schema]) => [name, { ...schema, ...OWN_KEYWORDS[name] }])
  const inPath = parameters.flatMap((parameter) => (parameter.in === 'path' ? parameter.name : []))
  const required = [...inPath, ...(body?.required ?? [])]
  return withDefinitions({ type: 'object', properties: Object.fromEntries(listed), required }, openApi)
}

/** Puts each argument where the call takes it. The API checks them, and refuses one that it does not know. */
export function inputOf({ parameters, body }: Signature, given: Arguments): AnyInput {
  const at = (place: Parameter['in'] | 'body'): Arguments => {
    const placeOf = (name: string): string =>
      parameters.find((parameter) => parameter.name === name)?.in ?? (body ? 'body' : 'query')
    return Object.fromEntries(Object.entries(given).filter(([name]) => placeOf(name) === place))
  }
  for (const { name } of parameters.filter((parameter) => parameter.in === 'path')) {
    const value = given[name]
    if (typeof value !== 'string' || /^\.{0,2}$/.test(value))
      throw new RequestError('invalid', `${name} is required, as text.`)
  }
  return {
    path: at('path') as AnyInput['path'],
    query: at('query') as AnyInput['query'],
    body: body && { purpose: DEFAULT_PURPOSE, ...at('body') },
  }
}
