import type { McpHttpHandler } from '@modelcontextprotocol/server'
import { Type } from 'typebox'
import { MEBIBYTE } from '../bodies.ts'
import type { Api } from '../context.ts'

export function mcpRoutes(api: Api): void {
  let handler: Promise<McpHttpHandler> | undefined

  api.post('/mcp', {
    // Each tool then needs the access of the call that it makes.
    config: { access: 'read' },
    bodyLimit: 4 * MEBIBYTE,
    schema: { hide: true, body: Type.Object({}) },
    async handler({ body, raw }, reply) {
      // The SDK is loaded by the first call, which keeps it out of a service that no agent uses.
      handler ??= import('../mcp/handler.ts').then(({ createHandler }) => createHandler(api))
      const left = new AbortController()
      reply.raw.once('close', () => left.abort())
      const headers = Object.entries(raw.headers).map(([name, value]) => [name, String(value)])
      const request = new Request('http://localhost/mcp', { method: 'POST', headers, signal: left.signal })
      return (await handler).fetch(request, { parsedBody: body })
    },
  })
}
