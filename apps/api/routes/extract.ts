import type { FastifyReply, FastifyRequest } from 'fastify'
import type { Static } from 'typebox'
import { createBudget, type Claim } from '../../core/http/budget.ts'
import { checkedExtract } from '../../core/jobs/check-site-options.ts'
import { checkedList, checkedSelector, checkedUrl } from '../../core/jobs/checks.ts'
import { examplesProblem } from '../../core/reading/extract/check.ts'
import { appliesTo } from '../../core/reading/extract/fields.ts'
import type { ReadFailure, StoredPage } from '../../core/reading/reading.ts'
import { refuse, RequestError } from '../../core/request-error.ts'
import { loadStoredPage } from '../../core/store/bodies/snapshots.ts'
import { foundById } from '../../core/store/queries/listing.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { findSample } from '../find-sample.ts'
import { ExtractRequest, Extraction } from '../schemas/extract.ts'
import { Sample, SampleRequest } from '../schemas/sample.ts'
import { SuggestRequest, Suggestions } from '../schemas/suggestions.ts'

const BODY_LIMIT = 32 * MEBIBYTE
const WAITING_BYTES = 64 * MEBIBYTE
/** So that at most 256 calls wait. */
const LEAST_CALL_BYTES = WAITING_BYTES / 256
const LONGEST_WAIT_MS = 30_000
const ANY_URL = 'https://site.example/'
const NOT_INCLUDED = {
  code: 'not_included',
  message: 'A job stores no record from this page, since its path is not among those to read.',
}

type SuggestBody = Static<typeof SuggestRequest>
type GivenPage = Pick<SuggestBody, 'html' | 'snapshotId' | 'url'>

function busy(): never {
  throw new RequestError('unavailable', 'Too many calls to /extract are waiting. Try again shortly.')
}

function checkPage({ html, snapshotId, url }: GivenPage): void {
  if (html === undefined && snapshotId === undefined) refuse('Give the page, as html or as snapshotId.')
  if (html !== undefined && snapshotId !== undefined) refuse('Give html or snapshotId, and not both.')
  if (snapshotId !== undefined && url !== undefined) refuse('url: a snapshot has its own; leave it out.')
}

function unreadable({ html }: GivenPage, { message }: ReadFailure): never {
  throw new RequestError(
    'mismatch',
    `${html === undefined ? 'The snapshot' : 'html'} cannot be read. ${message}`,
  )
}

/** Without the page's URL, its relative links are taken to lead to the site that an example names. */
function originOf(examples: SuggestBody['examples']): string | undefined {
  const urls = Object.values(examples)
    .flat()
    .map((example) => URL.parse(String(example)))
  return urls.find((url) => url?.protocol === 'https:' || url?.protocol === 'http:')?.origin
}

export function extractRoutes(api: Api, context: RouteContext): void {
  const { reader, db } = context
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

  /** Call it in a turn, so that the calls that wait hold no snapshot. */
  function storedPage(id: string): Promise<StoredPage> {
    return foundById('snapshot', id, () => loadStoredPage(db, id))
  }

  const trial = { config: { access: 'read' }, bodyLimit: BODY_LIMIT, onRequest: enterWaitingRoom } as const

  api.post('/extract', {
    ...trial,
    schema: {
      operationId: 'extract',
      summary: 'Try rules on a page',
      description:
        'Fetches and stores nothing. A snapshot is read as a job reads it. From `html`, personal data is removed first, as a job does by default.',
      tags: ['Trials'],
      body: ExtractRequest,
      response: { 200: Extraction },
    },
    async handler({ body, raw }) {
      checkPage(body)
      const { html, snapshotId = '', inputs } = body
      if (html === undefined && body.redactSelectors)
        refuse('redactSelectors: a snapshot has had its own; leave them out.')
      const url = checkedUrl('url', body.url ?? ANY_URL)
      const redactSelectors = checkedList('redactSelectors', body.redactSelectors ?? [], checkedSelector)
      const rules = { extract: checkedExtract(body.extract), inputs, redact: body.personalData !== 'keep' }
      return inTurn(raw, async () => {
        const page = html === undefined ? await storedPage(snapshotId) : { html, url }
        const outcome = await ('html' in page
          ? reader.extract({ ...rules, ...page, redactSelectors })
          : reader.extractStored({ ...rules, page }))
        if (outcome.kind === 'failed') unreadable(body, outcome)
        const isLeftOut = page.url !== ANY_URL && !appliesTo(page.url, rules.extract)
        return {
          records: outcome.records,
          warnings: isLeftOut ? [NOT_INCLUDED, ...outcome.warnings] : outcome.warnings,
        }
      })
    },
  })

  api.post('/extract/sample', {
    config: { access: 'read' },
    schema: {
      operationId: 'findSample',
      summary: 'Find a snapshot to try rules on',
      description:
        'The latest one that a job with these options would have stored. Fetches and stores nothing.',
      tags: ['Trials'],
      body: SampleRequest,
      response: { 200: Sample },
    },
    handler: ({ body }) => findSample(context, body),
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
      checkPage(body)
      const { html, snapshotId = '', examples, locale, each } = body
      const problem = examplesProblem(examples, locale)
      if (problem) refuse(problem)
      const url = checkedUrl('url', body.url ?? originOf(examples) ?? ANY_URL)
      const outcome = await inTurn(raw, async () => {
        const page = html === undefined ? await storedPage(snapshotId) : { html, url }
        return reader.suggest({ page, examples, locale, each })
      })
      return outcome.kind === 'suggested' ? outcome.suggestions : unreadable(body, outcome)
    },
  })
}
