import { hash, randomBytes } from 'node:crypto'
import { v7 as uuid } from 'uuid'
import { steadyClock } from '../../apps/core/clock.ts'
import { tallyRecords } from '../../apps/core/jobs/health.ts'
import { requestKey } from '../../apps/core/jobs/request.ts'
import type { Effect, Finding, SentRequest, TaskCommit } from '../../apps/core/jobs/task-commit.ts'
import type { Task } from '../../apps/core/jobs/task.ts'
import { keyOf } from '../../apps/core/keys.ts'
import { NOTHING_REMOVED, type BodyFacts, type Reading } from '../../apps/core/reading/reading.ts'
import { REDACTION_VERSION } from '../../apps/core/reading/versions.ts'
import { mergeSighting } from '../../apps/core/records/merge.ts'
import { seriesHostId } from '../../apps/core/records/record.ts'
import type { Database } from '../../apps/core/store/db/database.ts'
import { loadJob } from '../../apps/core/store/jobs/open-work.ts'
import type { BaselineVersion } from '../../apps/core/store/records/baselines.ts'
import type { Store } from '../../apps/core/store/store.ts'
import { basisOf } from '../../apps/worker/handlers/page-content.ts'
import { crawlJobOf, type CrawlJob } from '../../apps/worker/job-options.ts'

// Results as a worker makes them, for calling the commit with no site and no pipeline.

export const EXTRACT = { fields: { name: 'h1', price: '.price' } }

const ROBOTS_ID = keyOf('robots.txt')
const HEADERS = { 'content-type': 'text/html; charset=utf-8' }
const SIGNALS = {
  noindex: false,
  noarchive: false,
  tdmReservation: null,
  signInForm: false,
  paywalled: false,
}
const clock = steadyClock()

export interface Visit {
  job: CrawlJob
  task: Task
  host: string
  fence: number
  /** That of the series at the host. Each new page raises it by one. */
  revision: number
  packedBytes: number
  links: string[]
  /** With this, the site has answered 304. */
  known?: BaselineVersion | null
}

/** No worker takes turns, so nothing is woken. */
export function storeOn(database: Database): Store {
  const idle = async (): Promise<void> => {}
  return { database, clock, queue: { wake: idle, waiting: async () => 0, consume: () => idle, close: idle } }
}

export async function crawlJobIn(database: Database, id: string): Promise<CrawlJob> {
  const facts = (await loadJob(database, id))!
  return crawlJobOf(id, facts.spec, 'Treadlight', facts)
}

function sentFor({ task, host, packedBytes, known }: Visit, at: number): SentRequest {
  return {
    logEntry: {
      id: uuid(),
      kind: 'page',
      method: 'GET',
      posted: null,
      url: task.url,
      userAgent: 'Treadlight/0.1.0 (+https://crawler.example/about)',
      startedAt: at - 80,
      durationMs: 75,
      httpStatus: known ? 304 : 200,
      error: null,
      bytes: known ? 0 : packedBytes,
      savedBytes: known ? packedBytes : null,
      waitedMs: 1002,
      waitReason: 'floor',
      requiredMs: 1000,
      spacingMs: null,
      holdMs: null,
      robotsId: ROBOTS_ID,
      scrapeUse: null,
    },
    memory: { lastServedUrl: task.url },
    pause: { ms: 1000, reason: 'floor' },
    lane: { name: host, hosts: [host] },
  }
}

function findingFor(visit: Visit, reading: Reading, bodyHash: string, at: number): Finding {
  const { job, task, host, revision, known } = visit
  const { series, headersKey, reach, createdAt } = job.run!
  const options = job.optionsFor(task)
  const { recordRules: rules, variant } = options
  const id = seriesHostId(series, host, headersKey)
  const records = JSON.stringify(reading.records)
  const basis = { ...basisOf(options, reading, bodyHash), count: 1, digest: keyOf(records) }
  const seen = { variant, basis, finalUrl: null, lastSeenAt: at, goneAt: null }
  const run = { jobId: job.id, runStartedAt: createdAt, isInitial: true, rules }
  const shape = { isKeyPerPage: false, isListing: false, canonical: null, before: null }
  const sighting = { url: task.url, at, records, ...run, ...shape }
  const key = requestKey(task)
  return {
    seriesHost: { id, series, host, headers: job.spec.headers, revision },
    change: known ? 'unchanged' : 'new',
    diff: [],
    isNews: false,
    warnings: [],
    version: known ? { ...known, ...seen } : { id: uuid(), firstSeenAt: at, records, ...seen },
    page: { entryKey: key, metaKey: key, reach, rules, digest: keyOf(basis.digest) },
    writes: known ? undefined : mergeSighting({ seriesHostId: id, stored: null, sighting }),
    tallies: tallyRecords(options.rules.extract, reading.records!),
  }
}

/** A fetched page with one record, its snapshot, its cache entry, its links and its request. */
export function pageResult(visit: Visit): TaskCommit {
  const { job, task, host, fence, packedBytes, links, known } = visit
  const at = clock.now()
  const options = job.optionsFor(task)
  const { variant, rulesKey } = options
  const request = { url: task.url }
  const bodyHash = hash('sha256', task.url)
  const etag = `"${bodyHash.slice(0, 16)}"`
  const facts: BodyFacts = {
    hash: bodyHash,
    originalHash: bodyHash,
    size: 6 * packedBytes,
    charset: 'utf-8',
    headers: { ...HEADERS, etag },
    redaction: REDACTION_VERSION,
    removed: NOTHING_REMOVED,
  }
  const records = [{ name: `The item at ${task.url}`, price: '19.90' }]
  const markup = { isNofollow: false, signals: SIGNALS, fingerprint: null, subject: null, canonical: null }
  const reading: Reading = { records, links, ...markup }
  const snapshot = {
    request,
    variant,
    facts,
    packed: known ? null : { codec: 'br' as const, bytes: randomBytes(packedBytes) },
    lastAnswer: { status: 200, headers: HEADERS, redaction: REDACTION_VERSION },
  }
  const basis = basisOf(options, reading, bodyHash)
  const effects: Effect[] = [
    {
      kind: 'fetched',
      httpStatus: known ? 304 : 200,
      records,
      basis,
      canonical: null,
      snapshot,
      warnings: [],
    },
  ]
  if (!known) {
    const content = { body: facts, readings: { pages: { [rulesKey]: reading } }, seenAt: at }
    effects.push({
      kind: 'save_cache_entry',
      entry: { request, variant, etag, lastModified: null, ...content },
    })
  }
  if (links.length > 0) {
    const urls = links.map((url) => ({ url, closed: null }))
    effects.push({ kind: 'add_pages', urls, state: { depth: 1, scope: [host], entry: requestKey(task) } })
  }
  return {
    jobId: job.id,
    host,
    fence,
    at,
    consumes: task,
    effects,
    sent: sentFor(visit, at),
    progress: { lastRequestAt: at, lastPageAt: at, failuresInRow: 0 },
    notes: { robotsIds: [ROBOTS_ID], removed: NOTHING_REMOVED },
    finding: findingFor(visit, reading, bodyHash, at),
  }
}
