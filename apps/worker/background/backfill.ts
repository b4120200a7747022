import type { Logger } from 'pino'
import { requestKey } from '../../core/jobs/request.ts'
import { reachOf } from '../../core/jobs/scope.ts'
import { TooComplex } from '../../core/reading/html/limits.ts'
import type { Reader } from '../../core/reading/threads/reader.ts'
import { seriesHostId } from '../../core/records/record.ts'
import type { PastRun, Replay } from '../../core/records/replay.ts'
import { NO_RULES, recordRulesOf } from '../../core/records/rules.ts'
import { loadHistory, type PastVersion } from '../../core/store/backfill/history.ts'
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
import { LOWEST_ID } from '../../core/store/queries/listing.ts'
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

function sightingsOf(version: PastVersion, runs: PastRun[]): Replay['sightings'] {
  const { url, basis, records, firstSeenAt, lastSeenAt, goneAt, origin, spec } = version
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

/** Judges the records that are still missing. False if something came between, so that it must be done again. */
async function markGone({ store, reader }: Parts, backfill: Backfill, runs: PastRun[]): Promise<boolean> {
  for (const seriesHost of await loadSeriesHosts(store.database, backfill)) {
    const { id } = seriesHost
    let ids: string[] = []
    while ((ids = await missingRecordIds(store.database, id, ids.at(-1) ?? LOWEST_ID)).length > 0) {
      const [stored] = await loadWorkingSets(store.database, [
        { seriesHostId: id, urlKeys: [], ids: `{${ids.join()}}` },
      ])
      const writes = await reader.compare('replaySightings', {
        seriesHostId: id,
        stored: stored!.rows,
        sightings: [],
        runs,
        isLast: true,
      })
      if (
        !(await saveBackfillStep(store, {
          backfill,
          versionIds: [],
          converted: [{ seriesHost, writes, pages: [] }],
        }))
      )
        return false
      seriesHost.revision++
    }
  }
  return true
}

async function advance(parts: Parts, backfill: Backfill): Promise<void> {
  const { database } = parts.store
  const { series, host } = backfill
  const known = await loadSeriesHosts(database, backfill)
  const { versions, runs } = await loadHistory(database, backfill)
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
    try {
      converted.push(await convert(parts, seriesHost, own, runs))
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error
      parts.log.warn(
        { series, host },
        'Some history is too large to become records. It stays as page versions.',
      )
    }
  }
  await saveBackfillStep(parts.store, { backfill, versionIds: versions.map(({ id }) => id), converted })
}

export function createBackfiller(parts: Parts): Backfiller {
  const { database } = parts.store
  /** Only a migration adds work, so once there is none, no page need ask again. */
  let isDone = false
  let areJobsDone = false
  const underWay = new Map<string, Promise<void>>()

  async function next(wanted: Wanted): Promise<Backfill | null> {
    const backfill = isDone ? null : await nextBackfill(database, wanted)
    if (!backfill) isDone ||= !(await hasBackfills(database))
    return backfill
  }

  function step(backfill: Backfill): Promise<void> {
    const key = `${backfill.host} ${backfill.series}`
    const work = underWay.get(key) ?? advance(parts, backfill).finally(() => underWay.delete(key))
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
