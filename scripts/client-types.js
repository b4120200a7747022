// Writes the client's types and routes from the OpenAPI document.
// Usage: node scripts/client-types.js [OUTPUT] [DOCUMENT]
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'
import { parse } from 'yaml'

const TARGET = fileURLToPath(new URL('../apps/client/openapi.ts', import.meta.url))
const SOURCE = fileURLToPath(new URL('../openapi.yaml', import.meta.url))
const PRIMITIVES = { string: 'string', integer: 'number', number: 'number', boolean: 'boolean', null: 'null' }
const PLACES = { path: 'path', query: 'query', header: 'headers' }

function comment(description) {
  return description ? `/** ${description.replaceAll('*/', '*\\/')} */\n` : ''
}

function member(name, type, { required, description }) {
  return `${comment(description)}${JSON.stringify(name)}${required ? '' : '?'}: ${type}`
}

function objectType({ properties, required = [], additionalProperties }) {
  if (!properties) return `{ [key: string]: ${typeOf(additionalProperties ?? {})} }`
  const members = Object.entries(properties).map(([name, schema]) =>
    member(name, typeOf(schema), { required: required.includes(name), description: schema.description }),
  )
  return `{\n${members.join('\n')}\n}`
}

function typeOf(schema) {
  const choices = schema.anyOf ?? schema.oneOf
  if (schema.$ref) return schema.$ref.split('/').at(-1)
  if (choices) return choices.map(typeOf).join(' | ')
  if (schema.allOf) return schema.allOf.map((part) => `(${typeOf(part)})`).join(' & ')
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ')
  if ('const' in schema) return JSON.stringify(schema.const)
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ ...schema, type })).join(' | ')
  if (schema.type === 'array') return `(${typeOf(schema.items ?? {})})[]`
  if (schema.type === 'object') return objectType(schema)
  return PRIMITIVES[schema.type] ?? 'unknown'
}

function declaration([name, schema]) {
  const opening = schema.properties ? `interface ${name}` : `type ${name} =`
  return `${comment(schema.description)}export ${opening} ${typeOf(schema)}`
}

function inputType({ parameters = [], requestBody }) {
  const members = Object.entries(PLACES).flatMap(([place, key]) => {
    const here = parameters.filter((parameter) => parameter.in === place)
    if (here.length === 0) return []
    const fields = here.map((parameter) => member(parameter.name, typeOf(parameter.schema), parameter))
    return member(key, `{\n${fields.join('\n')}\n}`, { required: here.some(({ required }) => required) })
  })
  if (requestBody) {
    const body = typeOf(requestBody.content['application/json'].schema)
    members.push(member('body', body, { required: requestBody.required }))
  }
  return members.length === 0 ? 'object' : `{\n${members.join('\n')}\n}`
}

function answerOf({ responses }) {
  const successes = Object.entries(responses).filter(([status]) => status.startsWith('2'))
  const [{ content }, ...others] = successes.map(([, response]) => response)
  if (!content) return { kind: 'nothing', type: 'undefined' }
  const json = content['application/json']
  if (!json) return { kind: 'text', type: 'string' }
  const schemas = [json, ...others.flatMap((other) => other.content?.['application/json'] ?? [])]
  return { kind: 'json', type: [...new Set(schemas.map(({ schema }) => typeOf(schema)))].join(' | ') }
}

function moduleOf(document) {
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
  )
  const signatures = operations.map((operation) => {
    const type = `{\ninput: ${inputType(operation)}\noutput: ${answerOf(operation).type}\n}`
    return member(operation.operationId, type, { required: true, description: operation.summary })
  })
  const routes = operations.map((operation) => {
    const route = { method: operation.method.toUpperCase(), path: operation.path }
    return `${operation.operationId}: ${JSON.stringify({ ...route, answer: answerOf(operation).kind })}`
  })
  return [
    '// Generated from openapi.yaml by `npm run openapi`.',
    ...Object.entries(document.components.schemas).map(declaration),
    `export interface Operations {\n${signatures.join('\n')}\n}`,
    `export const ROUTES = {\n${routes.join(',\n')}\n} as const`,
  ].join('\n\n')
}

const [output = TARGET, input = SOURCE] = process.argv.slice(2)
const source = moduleOf(parse(readFileSync(input, 'utf8')))
writeFileSync(output, await format(source, { ...(await resolveConfig(TARGET)), filepath: TARGET }))
