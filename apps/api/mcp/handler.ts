import {
  createMcpHandler,
  fromJsonSchema,
  McpServer,
  type jsonSchemaValidator,
  type McpHttpHandler,
} from '@modelcontextprotocol/server'
import type { ClientOptions } from '../../client/transport.ts'
import { VERSION } from '../../core/package-root.ts'
import type { Api } from '../context.ts'
import { SHUTTING_DOWN } from '../shutdown.ts'
import { inputSchemaOf, signatureOf, type Arguments, type OpenApi } from './arguments.ts'
import { callTool } from './call-tool.ts'
import { INSTRUCTIONS, TOOLS } from './tools.ts'

/** The API checks the arguments, and its errors say more than a schema's. */
const LEFT_TO_THE_API: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
}

/** The API as the caller would reach it: with the caller's key, and through every check of the route. */
function apiFor(api: Api, caller: Request | undefined): ClientOptions {
  const authorization = caller?.headers.get('authorization')
  return {
    baseUrl: '',
    async fetch(url, { method, headers, body }) {
      if (!api.server.listening) return Response.json({ detail: SHUTTING_DOWN }, { status: 503 })
      const { payload, statusCode } = await api.inject({
        url,
        method,
        headers: { ...Object.fromEntries(new Headers(headers)), ...(authorization && { authorization }) },
        payload: body as string | undefined,
      })
      return new Response(payload, { status: statusCode })
    },
  }
}

/** It keeps no session, so any API process can answer any call. */
export function createHandler(api: Api): McpHttpHandler {
  const openApi = api.swagger() as unknown as OpenApi
  const listed = TOOLS.map((tool) => ({
    tool,
    description: tool.description,
    inputSchema: fromJsonSchema<Arguments>(inputSchemaOf(tool, openApi), LEFT_TO_THE_API),
    annotations: { readOnlyHint: !signatureOf(openApi, tool.operation).body, destructiveHint: false },
  }))

  return createMcpHandler(
    ({ requestInfo }) => {
      const options = { capabilities: { tools: { listChanged: false } }, instructions: INSTRUCTIONS }
      const server = new McpServer({ name: 'treadlight', version: VERSION }, options)
      for (const { tool, ...listing } of listed)
        server.registerTool(tool.name, listing, (given) =>
          callTool(apiFor(api, requestInfo), openApi, tool, given),
        )
      return server
    },
    // Nothing is ever announced, and an open stream would keep the service from stopping.
    { maxSubscriptions: 0, onerror: (error) => api.log.debug({ err: error }, 'An MCP request was refused.') },
  )
}
