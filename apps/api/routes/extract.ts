import type { FastifyRequest } from 'fastify'
import { createBudget, type Claim } from '../../core/http/budget.ts'
import { checkedExtract } from '../../core/jobs/check-site-options.ts'
import { checkedUrl } from '../../core/jobs/checks.ts'
import { RequestError } from '../../core/request-error.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { ExtractRequest, Extraction } from '../schemas/extract.ts'

const BODY_LIMIT = 32 * MEBIBYTE
const WAITING_BYTES = 64 * MEBIBYTE
/** So that at most 256 calls wait. */
const LEAST_CALL_BYTES = WAITING_BYTES / 256
const LONGEST_WAIT_MS = 30_000

function busy(): never {
  throw new RequestError('unavailable', 'Too many calls to /extract are waiting. Try again shortly.')
}

export function extractRoutes(api: Api, { reader }: RouteContext): void {
  const bodies = createBudget({ upTo: Infinity, capacity: WAITING_BYTES })
  const thread = createBudget({ upTo: Infinity, capacity: 1 })
  const turns = new WeakMap<FastifyRequest['raw'], Claim>()

  api.post('/extract', {
    config: { access: 'read' },
    bodyLimit: BODY_LIMIT,
    schema: {
      operationId: 'extract',
      summary: 'Try rules on a page',
      description: 'Fetches and stores nothing. Personal data is removed first, as a job does by default.',
      tags: ['Trials'],
      body: ExtractRequest,
      response: { 200: Extraction },
    },
    // Before the body is read, so that a call that is refused takes no memory.
    async onRequest({ headers, raw }, reply) {
      const room = bodies.claim()
      const bytes = Math.min(Number(headers['content-length'] ?? BODY_LIMIT), BODY_LIMIT)
      if (!room.tryHold(Math.max(bytes, LEAST_CALL_BYTES))) busy()
      const left = new AbortController()
      turns.set(raw, thread.claim(null, left.signal))
      reply.raw.once('close', () => {
        room.release()
        left.abort()
      })
    },
    async handler({ body, raw }) {
      const url = checkedUrl('url', body.url ?? 'https://site.example/')
      const input = { ...body, url, extract: checkedExtract(body.extract) }
      const turn = turns.get(raw)!
      const overdue = setTimeout(() => turn.release(), LONGEST_WAIT_MS)
      await turn
        .hold(1)
        .catch(busy)
        .finally(() => clearTimeout(overdue))
      const outcome = await reader.extract(input).finally(() => turn.release())
      if (outcome.kind === 'failed')
        throw new RequestError('mismatch', `html cannot be read. ${outcome.message}`)
      return { records: outcome.records, warnings: outcome.warnings }
    },
  })
}
