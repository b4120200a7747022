import swagger from '@fastify/swagger'
import type { FastifyInstance, FastifySchema } from 'fastify'
import { stringify } from 'yaml'
import { VERSION } from '../core/package-root.ts'
import { accessNeeded, type Access } from './access.ts'
import { isObject } from './explain.ts'
import { COMPONENTS, Problem } from './schemas/common.ts'

const INTRODUCTION = [
  'A self-hosted crawl service. Bodies are JSON, and times are ISO 8601 in UTC.',
  'Unknown fields and query parameters are refused. Answers may gain fields, and lists of codes may grow.',
  '`x-access` is the access level that a call needs once keys are set: public, read, write or admin.',
].join(' ')

const TAGS = {
  Jobs: 'Start, watch and control crawls.',
  Results: 'What a job found, and how it behaved.',
  Records: 'What a series watches: its records, their changes, and exports.',
  History: 'Records and page bodies over time, and their erasure.',
  Schedules: 'Jobs that repeat.',
  Alerts: 'Where messages go, and trials of their conditions.',
  Hosts: 'The state, pace and policy of each host.',
  Trials: 'Try rules and sites out before a job.',
  Service: 'Health, metrics and this description.',
}

/** The served description points at whatever address it was read from, so it also works behind a proxy. */
const SERVED_FROM = [{ url: '/', description: 'This service.' }]
/** A file has no address to go by, and a generated client needs a whole URL. */
const DEFAULT_SERVERS = [
  { url: 'http://localhost:3000', description: 'A service with the default settings.' },
]

/** Stands in for `$ref` until the plugin is done, since it drops the description beside a reference. */
const MARK = 'x-component'

/** A copy in which each named schema below the top is a placeholder with the name of its component. */
function marked(top: object): object {
  const json = JSON.stringify(top, (key, node: unknown) => {
    if (key === '' || !isObject(node)) return node
    const name = node.$ref ?? node.title
    return typeof name === 'string' ? { [MARK]: name, description: node.description } : node
  })
  return JSON.parse(json)
}

function withComponents(document: { components?: object }): object {
  const schemas = Object.entries(COMPONENTS).map(([name, schema]) => [name, marked(schema)])
  const components = { ...document.components, schemas: Object.fromEntries(schemas) }
  const json = JSON.stringify({ ...document, components })
  return JSON.parse(json.replaceAll(`"${MARK}":"`, '"$ref":"#/components/schemas/'))
}

function operationOf(schema: FastifySchema, access: Access): FastifySchema {
  const problem = { description: 'An error.', content: { 'application/problem+json': { schema: Problem } } }
  return marked({
    ...schema,
    response: Object.assign({ default: problem }, schema.response),
    security: access === 'public' ? [] : undefined,
    'x-access': access,
  })
}

/** Call it before any route is added. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Treadlight', version: VERSION, description: INTRODUCTION },
      servers: SERVED_FROM,
      tags: Object.entries(TAGS).map(([name, description]) => ({ name, description })),
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }, {}],
    },
    transformObject: (built) => withComponents('openapiObject' in built ? built.openapiObject : {}),
    transform: ({ schema, url, route }) => ({
      url,
      schema: operationOf(schema, accessNeeded(String(route.method), route.config?.access)),
    }),
  })
}

export function openApiYaml(app: FastifyInstance): string {
  const document = { ...app.swagger(), servers: DEFAULT_SERVERS }
  const yaml = stringify(document, { aliasDuplicateObjects: false, lineWidth: 0, singleQuote: true })
  return `# Generated from the route schemas by: npm run openapi\n${yaml}`
}
