import { packagePath } from '../../package-root.ts'
import type { Comparisons } from '../../records/operations.ts'
import type { RepairOutcome } from '../extract/suggest/repair.ts'
import { TooComplex } from '../html/limits.ts'
import type { Pager, Paginate, Step, Submission } from '../navigation/navigation.ts'
import type { PagerOptions } from './navigation.ts'
import type { Operations } from './reader-thread.ts'
import type {
  ExtractInput,
  ExtractOutcome,
  ReadFailure,
  ReadingRules,
  ReadOutcome,
  ReceivedPage,
  RereadOutcome,
  SnapshotExtractInput,
  StoredPage,
  SurveyOutcome,
} from '../reading.ts'
import type { RepairInput, SuggestInput, SuggestOutcome } from './suggestions.ts'
import { type CallOutcome, createThreadPool, type Owner } from './thread-pool.ts'

type SitemapInput = Parameters<Operations['readSitemap']>[0]
type SitemapOutcome = Awaited<ReturnType<Operations['readSitemap']>>

/** A page's own faults come back as outcomes. A call rejects only if the reader is closed or cannot start. */
export interface Reader {
  read(
    page: ReceivedPage,
    rules: ReadingRules,
    options: { keepBody: boolean },
    owner?: Owner,
  ): Promise<ReadOutcome>
  /** Reads stored bytes. A table, the text of a stored PDF and a body of another redaction are redacted now. */
  reread(page: StoredPage, rules: ReadingRules, owner?: Owner): Promise<RereadOutcome>
  /** Redacts as a job does by default. It has a thread of its own, so that it never holds up a crawl. */
  extract(input: ExtractInput): Promise<ExtractOutcome>
  /** As `reread`, in the thread of `extract`. */
  extractStored(input: SnapshotExtractInput): Promise<ExtractOutcome>
  /** Rules from examples. This and `repair` share the thread of `extract`. */
  suggest(input: SuggestInput): Promise<SuggestOutcome>
  repair(input: RepairInput): Promise<RepairOutcome | ReadFailure>
  sitemap(input: SitemapInput): Promise<SitemapOutcome>
  survey(page: ReceivedPage, productToken: string): Promise<SurveyOutcome>
  /** The request that submitting one of the page's forms makes. Nothing is sent. */
  submitForm(page: ReceivedPage, step: Step, owner?: Owner): Promise<Submission | ReadFailure>
  readPager(
    page: ReceivedPage,
    paginate: Paginate,
    options: PagerOptions,
    owner?: Owner,
  ): Promise<Pager | ReadFailure>
  /** Throws TooComplex if it overruns the limits of a page. */
  compare<Name extends keyof Comparisons>(
    name: Name,
    input: Parameters<Comparisons[Name]>[0],
    owner?: Owner,
  ): Promise<ReturnType<Comparisons[Name]>>
  /** How long a page waits for a thread just now. */
  queuedMs(): number
  close(): Promise<void>
}

export interface ReaderOptions {
  threads: number
  /** For one page, from when a thread starts on it. */
  timeLimitMs?: number
  /** For the heap of one thread. */
  memoryLimitMb?: number
}

/** A sitemap may be five times the size of the largest page. */
const SITEMAP_TIME_FACTOR = 5
/** A comparison handles a page's old records and its new ones. */
const COMPARISON_TIME_FACTOR = 3

/** The rest of the time limit is left for the example in hand. */
const SUGGESTING_SHARE = 0.7

/** Sending a view to a thread would copy the whole buffer behind it. */
function exact(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)
}

function sendable({ url, method, status, headers, bytes }: ReceivedPage): ReceivedPage {
  return { url, method, status, headers, bytes: exact(bytes) }
}

function sendableSnapshot({ url, packed, charset, headers, redaction }: StoredPage): StoredPage {
  return { url, charset, headers, redaction, packed: { codec: packed.codec, bytes: exact(packed.bytes) } }
}

export function createReader({ threads, timeLimitMs = 10_000, memoryLimitMb = 512 }: ReaderOptions): Reader {
  const file = packagePath('dist/apps/core/reading/threads/reader-thread.js')
  const pool = createThreadPool<Operations>({ file, threads: Math.max(1, threads), memoryLimitMb })
  const trials = createThreadPool<Operations>({ file, threads: 1, memoryLimitMb })

  function valueOrFailure<Value>(outcome: CallOutcome<Value>): Value | ReadFailure {
    if (outcome.kind === 'done') return outcome.value
    const limit = outcome.kind === 'out_of_time' ? `${timeLimitMs / 1000} s` : `${memoryLimitMb} MB of memory`
    return { kind: 'failed', code: 'too_complex', message: `Reading the page took more than ${limit}.` }
  }

  return {
    async read(page, rules, options, owner) {
      return valueOrFailure(
        await pool.call('readResponse', [sendable(page), rules, options], timeLimitMs, owner),
      )
    },
    async reread(page, rules, owner) {
      return valueOrFailure(
        await pool.call('rereadPage', [sendableSnapshot(page), rules], timeLimitMs, owner),
      )
    },
    async extract(input) {
      return valueOrFailure(await trials.call('extractFromText', [input], timeLimitMs))
    },
    async extractStored({ page, extract, inputs, redact = true }) {
      const rules = {
        follow: false,
        include: [],
        extract,
        inputs,
        redact,
        redactSelectors: [],
        productToken: '',
      }
      const read = valueOrFailure(
        await trials.call('rereadPage', [sendableSnapshot(page), rules], timeLimitMs),
      )
      if (read.kind === 'failed') return read
      return { kind: 'read', records: read.reading.records ?? [], warnings: read.reading.warnings ?? [] }
    },
    async suggest(input) {
      const page = 'html' in input.page ? input.page : sendableSnapshot(input.page)
      return valueOrFailure(
        await trials.call(
          'suggestFromExamples',
          [{ ...input, page }, timeLimitMs * SUGGESTING_SHARE],
          timeLimitMs,
        ),
      )
    },
    async repair(input) {
      const samples = input.samples.map(({ page, records }) => ({ page: sendableSnapshot(page), records }))
      return valueOrFailure(await trials.call('repairRule', [{ ...input, samples }], timeLimitMs))
    },
    async sitemap(input) {
      const sitemap = { ...input, bytes: exact(input.bytes) }
      const outcome = await pool.call('readSitemap', [sitemap], timeLimitMs * SITEMAP_TIME_FACTOR)
      if (outcome.kind === 'done') return outcome.value
      return { pages: [], sitemaps: [], problem: 'The sitemap took too much time or memory to read.' }
    },
    async survey(page, productToken) {
      return valueOrFailure(await pool.call('surveyPage', [sendable(page), productToken], timeLimitMs))
    },
    async submitForm(page, step, owner) {
      return valueOrFailure(await pool.call('submitForm', [sendable(page), step], timeLimitMs, owner))
    },
    async readPager(page, paginate, options, owner) {
      return valueOrFailure(
        await pool.call('readPager', [sendable(page), paginate, options], timeLimitMs, owner),
      )
    },
    async compare(name, input, owner) {
      const parameters = [input] as Parameters<Operations[typeof name]>
      const outcome = await pool.call(name, parameters, timeLimitMs * COMPARISON_TIME_FACTOR, owner)
      if (outcome.kind === 'done') return outcome.value
      throw new TooComplex('Comparing its records with the last ones took too much time or memory.')
    },
    queuedMs: () => pool.queuedMs(),
    async close() {
      await Promise.all([pool.close(), trials.close()])
    },
  }
}
