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
  '`x-access` is the least key that a call needs once keys are set: public, read, write or admin.',
].join(' ')

const TAGS = {
  Jobs: 'Start, watch and steer crawls.',
  Results: 'What a job found, and how it behaved.',
  History: 'Records and page bodies over time, and their erasure.',
  Schedules: 'Jobs that repeat.',
  Hosts: 'The state, pace and policy of each host.',
  Trials: 'Try rules and sites out before a job.',
  Service: 'Health, metrics and this description.',
}

/** A copy of `node` in which each named schema inside it is a reference to its component. */
function withReferences(node: unknown, isComponent = false): any {
  if (Array.isArray(node)) return node.map((inner) => withReferences(inner))
  if (!isObject(node)) return node
  const name = node.$ref ?? (isComponent ? undefined : node.title)
  if (typeof name === 'string') return { $ref: `${name}#`, description: node.description }
  return Object.fromEntries(Object.entries(node).map(([key, inner]) => [key, withReferences(inner)]))
}

function operationOf(schema: FastifySchema, access: Access): FastifySchema {
  const problem = { description: 'An error.', content: { 'application/problem+json': { schema: Problem } } }
  return withReferences({
    ...schema,
    response: Object.assign({ default: problem }, schema.response),
    security: access === 'public' ? [] : undefined,
    'x-access': access,
  })
}

/** Call it before any route is added. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  for (const [name, schema] of Object.entries(COMPONENTS)) {
    app.addSchema({ $id: name, ...withReferences(schema, true) })
  }
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Treadlight', version: VERSION, description: INTRODUCTION },
      tags: Object.entries(TAGS).map(([name, description]) => ({ name, description })),
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }, {}],
    },
    refResolver: { buildLocalReference: ({ $id }) => (typeof $id === 'string' ? $id : 'Unnamed') },
    transform: ({ schema, url, route }) => ({
      url,
      schema: operationOf(schema, accessNeeded(String(route.method), route.config?.access)),
    }),
  })
}

export function openApiYaml(app: FastifyInstance): string {
  const yaml = stringify(app.swagger(), { aliasDuplicateObjects: false, lineWidth: 0, singleQuote: true })
  return `# Generated from the route schemas by apps/api/write-openapi.ts.\n${yaml}`
}
