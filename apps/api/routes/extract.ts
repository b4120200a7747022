import type { FastifyReply, FastifyRequest } from 'fastify'
import type { Static } from 'typebox'
import { createBudget, type Claim } from '../../core/http/budget.ts'
import { checkedExtract } from '../../core/jobs/check-site-options.ts'
import { checkedUrl } from '../../core/jobs/checks.ts'
import { examplesProblem } from '../../core/reading/extract/check.ts'
import { refuse, RequestError } from '../../core/request-error.ts'
import { loadStoredPage } from '../../core/store/bodies/snapshots.ts'
import { foundById } from '../../core/store/queries/listing.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { ExtractRequest, Extraction } from '../schemas/extract.ts'
import { SuggestRequest, Suggestions } from '../schemas/suggestions.ts'

const BODY_LIMIT = 32 * MEBIBYTE
const WAITING_BYTES = 64 * MEBIBYTE
/** So that at most 256 calls wait. */
const LEAST_CALL_BYTES = WAITING_BYTES / 256
const LONGEST_WAIT_MS = 30_000
const ANY_URL = 'https://site.example/'

type SuggestBody = Static<typeof SuggestRequest>

function busy(): never {
  throw new RequestError('unavailable', 'Too many calls to /extract are waiting. Try again shortly.')
}

function checkedSuggestRequest(body: SuggestBody): SuggestBody {
  const { html, snapshotId, url, examples, locale } = body
  if (html === undefined && snapshotId === undefined) refuse('Give the page, as html or as snapshotId.')
  if (html !== undefined && snapshotId !== undefined) refuse('Give html or snapshotId, and not both.')
  if (snapshotId !== undefined && url !== undefined) refuse('url: a snapshot has its own; leave it out.')
  const problem = examplesProblem(examples, locale)
  return problem ? refuse(problem) : body
}

/** Without the page's URL, its relative links are taken to lead to the site that an example names. */
function originOf(examples: SuggestBody['examples']): string | undefined {
  const urls = Object.values(examples)
    .flat()
    .map((example) => URL.parse(String(example)))
  return urls.find((url) => url?.protocol === 'https:' || url?.protocol === 'http:')?.origin
}

export function extractRoutes(api: Api, { reader, db }: RouteContext): void {
  const bodies = createBudget({ upTo: Infinity, capacity: WAITING_BYTES })
  const thread = createBudget({ upTo: Infinity, capacity: 1 })
  const turns = new WeakMap<FastifyRequest['raw'], Claim>()

  /** Runs before the body is read, so that a call that is refused takes no memory. */
  async function enterWaitingRoom({ headers, raw }: FastifyRequest, reply: FastifyReply): Promise<void> {
    const room = bodies.claim()
    const bytes = Math.min(Number(headers['content-length'] ?? BODY_LIMIT), BODY_LIMIT)
    if (!room.tryHold(Math.max(bytes, LEAST_CALL_BYTES))) busy()
    const left = new AbortController()
    turns.set(raw, thread.claim(null, left.signal))
    reply.raw.once('close', () => {
      room.release()
      left.abort()
    })
  }

  async function inTurn<Outcome>(raw: FastifyRequest['raw'], read: () => Promise<Outcome>): Promise<Outcome> {
    const turn = turns.get(raw)!
    const overdue = setTimeout(() => turn.release(), LONGEST_WAIT_MS)
    await turn
      .hold(1)
      .catch(busy)
      .finally(() => clearTimeout(overdue))
    return read().finally(() => turn.release())
  }

  const trial = { config: { access: 'read' }, bodyLimit: BODY_LIMIT, onRequest: enterWaitingRoom } as const

  api.post('/extract', {
    ...trial,
    schema: {
      operationId: 'extract',
      summary: 'Try rules on a page',
      description: 'Fetches and stores nothing. Personal data is removed first, as a job does by default.',
      tags: ['Trials'],
      body: ExtractRequest,
      response: { 200: Extraction },
    },
    async handler({ body, raw }) {
      const url = checkedUrl('url', body.url ?? ANY_URL)
      const input = { ...body, url, extract: checkedExtract(body.extract) }
      const outcome = await inTurn(raw, () => reader.extract(input))
      if (outcome.kind === 'failed')
        throw new RequestError('mismatch', `html cannot be read. ${outcome.message}`)
      return { records: outcome.records, warnings: outcome.warnings }
    },
  })

  api.post('/extract/suggest', {
    ...trial,
    schema: {
      operationId: 'suggestRules',
      summary: 'Get rules from example values',
      description:
        'Gives a rule that reads each example on the page, preferring structured data and stable attributes. ' +
        'Fetches and stores nothing.',
      tags: ['Trials'],
      body: SuggestRequest,
      response: { 200: Suggestions },
    },
    async handler({ body, raw }) {
      const { html, snapshotId = '', examples, locale } = checkedSuggestRequest(body)
      const url = checkedUrl('url', body.url ?? originOf(examples) ?? ANY_URL)
      const outcome = await inTurn(raw, async () => {
        // A snapshot is loaded only now, so that the calls that wait hold none.
        const page =
          html === undefined
            ? await foundById('snapshot', snapshotId, () => loadStoredPage(db, snapshotId))
            : { html, url }
        return reader.suggest({ page, examples, locale })
      })
      if (outcome.kind === 'suggested') return outcome.suggestions
      const what = html === undefined ? 'The snapshot' : 'html'
      throw new RequestError('mismatch', `${what} cannot be read. ${outcome.message}`)
    },
  })
}
