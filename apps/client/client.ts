import type { FieldRecord, Job, JobRequest, Operations, Page, ScrapedPage, ScrapeRequest } from './openapi.ts'
import {
  receive,
  send,
  type AnyInput,
  type ClientOptions,
  type InputArguments,
  type OperationId,
  type Output,
} from './transport.ts'
import { waitUntilEnded, type WaitOptions } from './wait.ts'

interface Slice<Entry> {
  items: Entry[]
  nextCursor: string | null
}

/** The operations that answer with a slice of a list. */
export type ListId = { [Id in OperationId]: Output<Id> extends Slice<unknown> ? Id : never }[OperationId]
export type Item<Id extends ListId> = Output<Id> extends Slice<infer Entry> ? Entry : never
export type PageFilter = Operations['listPages']['input']['query'] & { signal?: AbortSignal }

/** A record's fields, with the page that they came from. `meta` is there if the URL was sent with one. */
export type RecordRow<Fields = FieldRecord> = Fields & { pageUrl: string; fetchedAt: string; meta?: unknown }

export interface Client {
  /** The parsed answer of an operation. */
  call<Id extends OperationId>(id: Id, ...input: InputArguments<Id>): Promise<Output<Id>>
  /** The answer unread, for streams, bytes, headers and 304s. An error status still throws. */
  raw<Id extends OperationId>(id: Id, ...input: InputArguments<Id>): Promise<Response>
  /** Every item of a list, fetched a slice at a time. `query.limit` is the size of a slice. */
  iterate<Id extends ListId>(id: Id, ...input: InputArguments<Id>): AsyncGenerator<Item<Id>, void>
  createJob(request: JobRequest, options?: { idempotencyKey?: string; signal?: AbortSignal }): Promise<Job>
  /** One page, however long its host makes it wait. Check its `outcome`. */
  scrape(request: ScrapeRequest, options?: WaitOptions & { idempotencyKey?: string }): Promise<ScrapedPage>
  /** The job once it has ended, in whatever status. */
  waitForJob(id: string, options?: WaitOptions): Promise<Job>
  pages(id: string, filter?: PageFilter): AsyncGenerator<Page, void>
  /** `Fields` is the caller's own type for the job's records. It is not checked. */
  records<Fields = FieldRecord>(id: string, filter?: PageFilter): AsyncGenerator<RecordRow<Fields>, void>
}

const SLICE_SIZE = 500

async function* itemsOf(
  options: ClientOptions,
  id: ListId,
  input: AnyInput = {},
): AsyncGenerator<unknown, void> {
  let query = { ...input.query, limit: input.query?.limit ?? SLICE_SIZE, cursor: input.query?.cursor }
  for (;;) {
    const slice = (await receive(options, id, { ...input, query })) as Slice<unknown>
    yield* slice.items
    if (slice.nextCursor === null) return
    query = { ...query, cursor: slice.nextCursor }
  }
}

async function* recordsOf(pages: AsyncIterable<Page>): AsyncGenerator<unknown, void> {
  for await (const { url, fetchedAt, records, meta } of pages) {
    const tail = meta === null ? {} : { meta }
    for (const record of records) yield { pageUrl: url, fetchedAt, ...record, ...tail }
  }
}

export function createClient(options: ClientOptions): Client {
  // The generated types describe each operation; below this line all operations are alike.
  const call = receive.bind(null, options) as Client['call']
  const raw = send.bind(null, options) as Client['raw']
  const iterate = itemsOf.bind(null, options) as Client['iterate']

  function pages(id: string, { signal, ...query }: PageFilter = {}): AsyncGenerator<Page, void> {
    return iterate('listPages', { path: { id }, query, signal })
  }

  function waitForJob(id: string, waiting: WaitOptions = {}): Promise<Job> {
    return waitUntilEnded(
      (wait) => call('getJob', { path: { id }, query: { wait }, signal: waiting.signal }),
      waiting,
    )
  }

  const scrape: Client['scrape'] = async (body, { idempotencyKey, ...waiting } = {}) => {
    const { signal } = waiting
    const answer = await call('scrape', { body, headers: { 'idempotency-key': idempotencyKey }, signal })
    if ('jobId' in answer) return answer
    const { id } = await waitForJob(answer.id, waiting)
    const { items } = await call('listPages', { path: { id }, signal })
    return { jobId: id, ...items[0]! }
  }

  return {
    call,
    raw,
    iterate,
    pages,
    records: ((id, filter) => recordsOf(pages(id, filter))) as Client['records'],
    createJob: (body, { idempotencyKey, signal } = {}) =>
      call('createJob', { body, headers: { 'idempotency-key': idempotencyKey }, signal }),
    waitForJob,
    scrape,
  }
}
