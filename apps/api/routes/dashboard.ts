import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import fastifyStatic from '@fastify/static'
import type { FastifyReply } from 'fastify'
import type { Api } from '../context.ts'
import { HttpProblem } from '../problems.ts'

export const PAGE_POLICY = [
  "default-src 'self'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ')

/** The files hold no data, and the page must load before it can ask for a key. */
const OPEN = { config: { access: 'public' }, schema: { hide: true } } as const

/** The routes are named one by one: a catch-all would turn a mistyped call into a missing file. */
export async function dashboardRoutes(api: Api, root: string): Promise<void> {
  await api.register(fastifyStatic, { serve: false })

  function send(reply: FastifyReply, file: string): FastifyReply {
    if (!existsSync(join(root, 'index.html'))) {
      throw new HttpProblem(404, 'The dashboard is not built. Run npm run build. The API works without it.')
    }
    // Vite puts a hash of its content into each asset's name.
    const caching = file.startsWith('assets/') ? { maxAge: '1y', immutable: true } : {}
    return reply.header('content-security-policy', PAGE_POLICY).sendFile(file, root, caching)
  }

  api.get('/', OPEN, async (_request, reply) => send(reply, 'index.html'))
  api.get<{ Params: { file: string } }>('/assets/:file', OPEN, async ({ params }, reply) =>
    send(reply, `assets/${params.file}`),
  )
  const entries = existsSync(root) ? readdirSync(root, { withFileTypes: true }) : []
  for (const { name } of entries.filter((entry) => entry.isFile())) {
    api.get(`/${name}`, OPEN, async (_request, reply) => send(reply, name))
  }
}
