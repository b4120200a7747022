import assert from 'node:assert/strict'
import type { Client, Operations } from '../apps/client/index.ts'
import { startPostgres, type TestServer } from '../test/support/servers.ts'
import type { Figures } from './crawls.ts'
import { withApi } from './deployment.ts'
import { dayOfRun, jobOfRun, prepareSeries, RUNS, SERIES } from './records-seed.ts'
import { peakMbDuring, residentMb } from './usage.ts'

type QueryOf<Id extends 'listRecords' | 'listChanges' | 'exportSeries'> = NonNullable<
  Operations[Id]['input']['query']
>

const RECORDS = 1_000_000
const CALLS = 7
const path = { series: SERIES }
const at = dayOfRun(4)
const host = 'shop7.example'

const RECORD_QUERIES: Record<string, QueryOf<'listRecords'>> = {
  plain: {},
  whereCommon: { where: 'price<20' },
  whereRare: { where: 'availability=PreOrder' },
  whereNone: { where: 'price<0' },
  whereEmpty: { where: 'price=' },
  whereTwo: { where: ['availability=OutOfStock', 'price<20'] },
  whereThreeWide: { where: ['availability=OutOfStock', 'sku<SKU-2', 'name>Kettle f'] },
  sort: { sort: '-price' },
  sortText: { sort: 'name' },
  sortWhere: { sort: 'name', where: 'price<20' },
  host: { host },
  sortHost: { sort: 'price', host },
  gone: { state: 'gone' },
  at: { at },
  atWhere: { at, where: 'price<20' },
  atSort: { at, sort: 'price' },
  atLastSort: { at: dayOfRun(RUNS), sort: 'price' },
  atSortHost: { at, sort: 'price', host },
  atGone: { at, state: 'gone' },
  qCommon: { q: 'kettle' },
  qHost: { q: 'teapot', host },
  qNone: { q: 'teapot' },
}

const CHANGE_QUERIES: Record<string, QueryOf<'listChanges'>> = {
  changes: {},
  changesRareKind: { kind: 'gone,back' },
  changesHost: { host: 'shop0.example' },
  changesTo: { to: at },
}

const EXPORTS: Record<string, QueryOf<'exportSeries'>> = {
  csv: { format: 'csv' },
  jsonl: { format: 'jsonl' },
  xlsx: { format: 'xlsx' },
  parquet: { format: 'parquet' },
  atSort: { format: 'csv', at, sort: 'name' },
  history: { format: 'csv', view: 'history', jobId: jobOfRun(4) },
  changes: { format: 'csv', view: 'changes', jobId: jobOfRun(4) },
}

let server: TestServer | undefined
let prepared: Promise<string> | undefined

/** Filling the database takes long, so one serves every run, and BENCH_DATABASE_URL can name one to keep. */
function seriesDatabase(): Promise<string> {
  async function prepare(): Promise<string> {
    const url = process.env.BENCH_DATABASE_URL ?? (server = await startPostgres()).url
    await prepareSeries(url, RECORDS)
    return url
  }
  return (prepared ??= prepare())
}

export async function closeSeries(): Promise<void> {
  await server?.close()
}

/** The time of the slowest slice. Each call follows the last one's cursor, or starts again at the end. */
async function slowestMs(read: (cursor?: string) => Promise<{ nextCursor: string | null }>): Promise<number> {
  const times: number[] = []
  let cursor: string | undefined
  while (times.length < CALLS) {
    const started = performance.now()
    cursor = (await read(cursor)).nextCursor ?? undefined
    times.push(performance.now() - started)
  }
  return Math.max(...times)
}

export async function listSeries(): Promise<Figures> {
  return withApi(await seriesDatabase(), async (client) => {
    const figures: Figures = {}
    for (const [name, query] of Object.entries(RECORD_QUERIES)) {
      figures[`${name}Ms`] = await slowestMs((cursor) =>
        client.call('listRecords', { path, query: { ...query, cursor } }),
      )
    }
    for (const [name, query] of Object.entries(CHANGE_QUERIES)) {
      figures[`${name}Ms`] = await slowestMs((cursor) =>
        client.call('listChanges', { path, query: { ...query, cursor } }),
      )
    }
    for (const [name, run] of Object.entries({ changesJob: 4, changesSmallJob: RUNS })) {
      const ofJob = { id: jobOfRun(run) }
      figures[`${name}Ms`] = await slowestMs((cursor) =>
        client.call('listJobChanges', { path: ofJob, query: { cursor } }),
      )
    }
    return figures
  })
}

async function download(client: Client, query: QueryOf<'exportSeries'>): Promise<void> {
  const { body } = await client.raw('exportSeries', { path, query })
  let bytes = 0
  for await (const chunk of body ?? []) bytes += chunk.length
  assert.ok(bytes > 1_000_000)
}

/** Each export has a fresh process, since memory that an earlier one had taken would hide its own. */
export async function exportSeries(): Promise<Figures> {
  const databaseUrl = await seriesDatabase()
  const figures: Figures = {}
  for (const [name, query] of Object.entries(EXPORTS)) {
    await withApi(databaseUrl, async (client, pid) => {
      await client.call('listRecords', { path })
      const [before, started] = [residentMb([pid]), performance.now()]
      figures[`${name}RiseMb`] = (await peakMbDuring([pid], () => download(client, query))) - before
      figures[`${name}Seconds`] = (performance.now() - started) / 1000
    })
  }
  return figures
}
