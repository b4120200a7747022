import type { Logger } from 'pino'
import { blamesItem, shrinking } from '../../core/failed-batches.ts'
import { requestKey } from '../../core/jobs/request.ts'
import { reachOf } from '../../core/jobs/scope.ts'
import { TooComplex } from '../../core/reading/html/limits.ts'
import type { Reader } from '../../core/reading/threads/reader.ts'
import { seriesHostId } from '../../core/records/record.ts'
import type { PastRun, Replay } from '../../core/records/replay.ts'
import { NO_RULES, recordRulesOf } from '../../core/records/rules.ts'
import {
  loadHistory,
  nextVersionId,
  VERSIONS_AT_ONCE,
  type PastVersion,
} from '../../core/store/backfill/history.ts'
import {
  backfillJobs,
  hasBackfills,
  nextBackfill,
  type Backfill,
  type Wanted,
} from '../../core/store/backfill/progress.ts'
import {
  finishBackfill,
  loadSeriesHosts,
  missingRecordIds,
  saveBackfillStep,
  type Converted,
} from '../../core/store/backfill/save.ts'
import { isDataError } from '../../core/store/db/outage.ts'
import { LOWEST_ID } from '../../core/store/queries/listing.ts'
import { RECORDS_AT_ONCE } from '../../core/store/records/retire.ts'
import type { SeenPage } from '../../core/store/records/series-pages.ts'
import { noteFields } from '../../core/store/records/series.ts'
import { loadWorkingSets } from '../../core/store/records/working-sets.ts'
import type { Store } from '../../core/store/store.ts'

/** Turns the page versions of format 1 into records, a slice at a time, while the service runs. */
export interface Backfiller {
  /** Works through all of it. */
  run(signal: AbortSignal): Promise<void>
  /** Converts a slice of one series' history at a host. False if none was left, so that it may be crawled. */
  catchUp(series: string, host: string): Promise<boolean>
}

interface Parts {
  store: Store
  reader: Reader
  log: Logger
}

/** An error that does not blame the data may pass by itself. */
const PATIENCE_MS = 120_000

function sightingsOf(version: PastVersion, runs: PastRun[]): Replay['sightings'] {
  const { url, basis, records, firstSeenAt, lastSeenAt, goneAt, origin, spec } = version
  if (records === null) throw new TooComplex('A page version has too many bytes of records.')
  const hasFields = 'fields' in basis
  const run = runs.find(({ jobId }) => jobId === origin?.jobId)
  const seen = {
    url,
    at: firstSeenAt,
    lastSeenAt,
    jobId: run?.jobId ?? null,
    runStartedAt: run?.startedAt ?? firstSeenAt,
    isInitial: !run || run === runs[0],
    rules: hasFields
      ? { fields: basis.fields, identity: spec?.extract ? recordRulesOf(spec).identity : '' }
      : NO_RULES,
    key: hasFields ? basis.key : undefined,
    isKeyPerPage: false,
    isListing: spec ? spec.extract?.each !== undefined : version.count !== 1,
    canonical: null,
    records,
    before: null,
    snapshotId: origin?.snapshotId ?? null,
  }
  return goneAt === null ? [seen] : [seen, { ...seen, at: goneAt, records: null }]
}

async function convert(
  { store, reader }: Parts,
  seriesHost: Converted['seriesHost'],
  versions: PastVersion[],
  runs: PastRun[],
): Promise<Converted> {
  const { id } = seriesHost
  const pages = new Map<string, SeenPage>()
  const sightings = versions.flatMap((version) => {
    const own = sightingsOf(version, runs)
    const { url, rules, jobId, isListing, lastSeenAt } = own[0]!
    const urlKey = requestKey({ url })
    const entryKey = version.origin?.entryKey ?? pages.get(urlKey)?.entryKey ?? null
    const metaKey = isListing ? entryKey : urlKey
    pages.set(urlKey, {
      seriesHostId: id,
      urlKey,
      url,
      entryKey,
      metaKey,
      reach: version.spec ? reachOf(version.spec) : null,
      isScheduled: true,
      rules,
      digest: null,
      lastSeenAt,
      jobId,
    })
    return own
  })
  const ids = await reader.compare('candidateIds', { seriesHostId: id, sightings })
  const [stored] = await loadWorkingSets(store.database, [
    { seriesHostId: id, urlKeys: [...pages.keys()], ids },
  ])
  const writes = await reader.compare('replaySightings', {
    seriesHostId: id,
    stored: stored!.rows,
    sightings,
    runs,
    isLast: false,
  })
  return { seriesHost, writes, pages: [...pages.values()] }
}

/** Judges a batch of missing records, and gives their ids. Null if something came between. */
async function judgeMissing(
  { store, reader }: Parts,
  backfill: Backfill,
  seriesHost: Converted['seriesHost'],
  { runs, after, most }: { runs: PastRun[]; after: string; most: number },
): Promise<string[] | null> {
  const seriesHostId = seriesHost.id
  const ids = await missingRecordIds(store.database, seriesHostId, after, most)
  if (ids.length === 0) return ids
  const [stored] = await loadWorkingSets(store.database, [
    { seriesHostId, urlKeys: [], ids: `{${ids.join()}}` },
  ])
  const replay = { seriesHostId, stored: stored!.rows, sightings: [], runs, isLast: true }
  const converted = [{ seriesHost, writes: await reader.compare('replaySightings', replay), pages: [] }]
  return (await saveBackfillStep(store, { backfill, versionIds: [], converted })) ? ids : null
}

/** Judges the records that are still missing. False if something came between, so that it must be done again. */
async function markGone(parts: Parts, backfill: Backfill, runs: PastRun[]): Promise<boolean> {
  for (const seriesHost of await loadSeriesHosts(parts.store.database, backfill)) {
    for (let after: string | undefined = LOWEST_ID; after !== undefined; seriesHost.revision++) {
      const from: { runs: PastRun[]; after: string } = { runs, after }
      const ids: string[] | null = await shrinking(RECORDS_AT_ONCE, (most) =>
        judgeMissing(parts, backfill, seriesHost, { ...from, most }),
      )
      if (!ids) return false
      after = ids.at(-1)
    }
  }
  return true
}

async function advance(parts: Parts, backfill: Backfill, most: number): Promise<void> {
  const { database } = parts.store
  const { series, host } = backfill
  const known = await loadSeriesHosts(database, backfill)
  const { versions, runs } = await loadHistory(database, backfill, most)
  if (versions.length === 0) {
    if (await markGone(parts, backfill, runs)) await finishBackfill(database, backfill)
    return
  }
  const fields = versions
    .toReversed()
    .flatMap(({ basis }) => ('fields' in basis ? Object.keys(basis.fields) : []))
  await noteFields(database, series, [...new Set(fields)])
  const converted: Converted[] = []
  for (const [key, { headers }] of new Map(versions.map((version) => [version.headersKey, version]))) {
    const id = seriesHostId(series, host, key)
    const seriesHost = known.find((one) => one.id === id) ?? { id, series, host, headers, revision: 0 }
    const own = versions.filter(({ headersKey }) => headersKey === key)
    converted.push(await convert(parts, seriesHost, own, runs))
  }
  await saveBackfillStep(parts.store, { backfill, versionIds: versions.map(({ id }) => id), converted })
}

/** Passes over what cannot be converted even alone, since the series cannot be crawled at the host until then. */
async function passOver({ store, log }: Parts, backfill: Backfill, error: unknown): Promise<void> {
  const { series, host } = backfill
  const id = await nextVersionId(store.database, backfill)
  // With no version left, it was the judging of missing records, which the next run does as well.
  await (id
    ? saveBackfillStep(store, { backfill, versionIds: [id], converted: [] })
    : finishBackfill(store.database, backfill))
  log.warn({ err: error, series, host }, 'Some history cannot become records. It stays as page versions.')
}

export function createBackfiller(parts: Parts): Backfiller {
  const { database, clock } = parts.store
  /** Only a migration adds work, so once there is none, no page need ask again. */
  let isDone = false
  let areJobsDone = false
  const underWay = new Map<string, Promise<void>>()

  const failingSince = new Map<string, number>()

  async function advanceOrPass(key: string, backfill: Backfill): Promise<void> {
    try {
      await shrinking(VERSIONS_AT_ONCE, (most) => advance(parts, backfill, most))
    } catch (error) {
      if (!(await blamesItem(database, error))) throw error
      const since = failingSince.get(key) ?? clock.now()
      failingSince.set(key, since)
      const isCertain = error instanceof TooComplex || isDataError(error)
      if (!isCertain && clock.now() - since < PATIENCE_MS) throw error
      await passOver(parts, backfill, error)
    }
    failingSince.delete(key)
  }

  async function next(wanted: Wanted): Promise<Backfill | null> {
    const backfill = isDone ? null : await nextBackfill(database, wanted)
    if (!backfill) isDone ||= !(await hasBackfills(database))
    return backfill
  }

  function step(backfill: Backfill): Promise<void> {
    const key = `${backfill.host} ${backfill.series}`
    const work = underWay.get(key) ?? advanceOrPass(key, backfill).finally(() => underWay.delete(key))
    underWay.set(key, work)
    return work
  }

  return {
    async run(signal) {
      // A host whose history fails is left for the next time, so that it holds up no other.
      const failures = new Map<string, unknown>()
      while (!signal.aborted) {
        const backfill = await next({ leftOut: [...failures.keys()] })
        if (!backfill) break
        await step(backfill).catch((error: unknown) => failures.set(backfill.host, error))
      }
      while (!signal.aborted && !areJobsDone) areJobsDone = !(await backfillJobs(database))
      for (const error of failures.values()) throw error
    },
    async catchUp(series, host) {
      const backfill = await next({ series, host })
      if (backfill) await step(backfill)
      return backfill !== null
    },
  }
}
