import fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { hostOf } from '../../../../apps/core/host-name.ts'
import { localQueue } from '../../../../apps/core/queue/local-queue.ts'
import { unpackBody } from '../../../../apps/core/reading/packing.ts'
import { loadBody, storedBodyBytes } from '../../../../apps/core/store/bodies/bodies.ts'
import { DamagedBody, loadLinks } from '../../../../apps/core/store/bodies/deltas/chains.ts'
import { storePendingDeltas } from '../../../../apps/core/store/bodies/deltas/pending.ts'
import { removeRetiredBases } from '../../../../apps/core/store/bodies/deltas/retired-bases.ts'
import { MOST_DELTAS } from '../../../../apps/core/store/bodies/deltas/shape.ts'
import { compactAllVersions } from '../../../../apps/core/store/bodies/deltas/versions.ts'
import { deleteSnapshots } from '../../../../apps/core/store/bodies/snapshots.ts'
import type { Database } from '../../../../apps/core/store/db/database.ts'
import { openDatabase } from '../../../../apps/core/store/db/open.ts'
import { erase } from '../../../../apps/core/store/erasure/erase.ts'
import { skippingClock } from '../../../support/clock.ts'
import { openTestDatabase, silentLog } from '../../../support/database.ts'
import { hasPostgres, startPostgres } from '../../../support/servers.ts'
import { startTestService, until } from '../../../support/service.ts'
import { tablesHolding } from '../../../support/tables.ts'
import { noise, pageOf, storeVersion } from '../../../support/versions.ts'

type Version = Awaited<ReturnType<typeof storeVersion>>

const URLS = ['http://a.example/', 'http://a.example/copy', 'http://b.example/'] as const
const clock = skippingClock()
let database: Database

beforeAll(async () => void (database = await openTestDatabase()))
afterAll(() => database.close())
const empty = () =>
  database.query(
    'DELETE FROM pages; DELETE FROM snapshots; DELETE FROM deltas; DELETE FROM bodies; DELETE FROM pending_deltas',
  )
beforeEach(async () => {
  await empty()
})

const settle = (db = database) => storePendingDeltas({ database: db, clock })
const eraseUrl = (url: string, db = database) =>
  erase({ database: db, clock, queue: localQueue() }, { host: hostOf(url), urls: [url] })
const deleteOne = (id: string, db = database) => db.sqlTransaction((sql) => deleteSnapshots(sql, [id]))

async function storeSeries(contents: string[], url: string = URLS[0], options = {}) {
  const versions: Version[] = []
  for (const content of contents)
    versions.push(await storeVersion(database, url, pageOf('shop', content), options))
  await settle()
  return versions
}

async function depthsOf(versions: Version[]) {
  return Promise.all(versions.map(async ({ hash }) => (await loadLinks(database, hash)).length - 1))
}

async function expectReadable(versions: Version[], db = database) {
  for (const { hash, bytes } of versions) expect(String(await loadBody(db, hash))).toBe(String(bytes))
}

/** Every body that is stored belongs to a snapshot. */
async function expectNoLeftovers(db = database) {
  expect(await db.prisma.body.count({ where: { snapshots: { none: {} } } })).toBe(0)
  expect(await db.prisma.retiredBase.count()).toBe(0)
}

test('a long series costs little more than its newest version, and no read is long', async () => {
  const versions = await storeSeries(Array.from({ length: 40 }, (_, day) => `Day ${day}`))
  const depths = await depthsOf(versions)
  expect(depths.filter((depth) => depth === 0)).toEqual([depths.at(-1)])
  expect(Math.max(...depths)).toBeLessThanOrEqual(MOST_DELTAS)
  expect(await storedBodyBytes(database)).toBeLessThan(6000)
  await expectReadable(versions)

  // Retention takes the oldest, which nothing depends on.
  for (const { id } of versions.slice(0, 15)) await deleteOne(id)
  await expectNoLeftovers()
})

test('a first version and an unchanged one leave no work, and a rewritten page stays as it was stored', async () => {
  for (const _ of [1, 2]) await storeVersion(database, URLS[0], pageOf('old', 'Kettle'))
  expect(await database.prisma.pendingDelta.count()).toBe(0)
  await storeVersion(database, URLS[0], pageOf('new', 'Kettle'))
  const before = await storedBodyBytes(database)
  await settle()
  expect([await storedBodyBytes(database), await database.prisma.pendingDelta.count()]).toEqual([before, 0])
})

test('a page that goes back to an earlier body has that whole again', async () => {
  const versions = await storeSeries(['A', 'B'])
  await storeSeries(['A'])
  expect(await depthsOf(versions)).toEqual([0, 1])
  versions.push(...(await storeSeries(['B', 'C'])))
  expect(await depthsOf(versions)).toEqual([2, 1, 1, 0])
})

test('a body that a redacted version comes to share stops depending on an original', async () => {
  const [shared] = await storeSeries(['Clean', 'Ask ann@example.com'])
  expect(await depthsOf([shared!])).toEqual([1])
  await storeSeries(['Clean', 'Ask [email]'], URLS[0], { isRedacted: true })
  expect((await loadLinks(database, shared!.hash)).map(({ isRedacted }) => isRedacted)).toEqual([true, true])
})

test('deleting a version in the middle leaves the earlier ones as deltas', async () => {
  const [first, second, third] = await storeSeries(['1', '2', '3'])
  await deleteOne(second!.id)
  await removeRetiredBases(database)
  expect(await depthsOf([first!, second!, third!])).toEqual([1, -1, 0])
})

test('what a dead worker had taken is done later', async () => {
  const versions = [await storeVersion(database, URLS[0], pageOf('shop', '1'))]
  await storeVersion(database, URLS[0], pageOf('shop', '2'))
  await database.prisma.pendingDelta.updateMany({ data: { takenUntil: new Date(clock.now() + 60_000) } })
  await settle()
  expect(await depthsOf(versions)).toEqual([0])
  clock.advance(61_000)
  await settle()
  expect(await depthsOf(versions)).toEqual([1])
})

test('a release without deltas can neither misread one nor delete its base', async () => {
  const [delta, base] = await storeSeries(['1', '2'])
  const { rows } = await database.query<any>('SELECT codec, bytes FROM bodies WHERE hash = $1', [delta!.hash])
  await expect(unpackBody(rows[0])).rejects.toThrow('unexpected end')
  await database.prisma.snapshot.delete({ where: { id: base!.id } })
  await expect(database.query('DELETE FROM bodies WHERE hash = $1', [base!.hash])).rejects.toThrow(
    'foreign key',
  )
})

test.for([
  ['its bytes', `UPDATE deltas SET bytes = set_byte(bytes, 20, get_byte(bytes, 20) # 1)`],
  ['its base', `UPDATE bodies SET bytes = substring(bytes FOR 50)`],
  [
    'another base',
    `UPDATE bodies SET codec = 'identity', bytes = repeat('x', 9000)::bytea WHERE bytes <> ''`,
  ],
  ['too short a base', `UPDATE bodies SET codec = 'identity', bytes = 'x' WHERE bytes <> ''`],
])('a delta that is damaged by %s gives an error, and holds up no erasure', async ([, damage]) => {
  const [shared] = await storeSeries(['Shared', 'Later'])
  await database.query(damage!)
  await expect(loadBody(database, shared!.hash)).rejects.toThrow(DamagedBody)
  await storeVersion(database, URLS[2], shared!.bytes)
  await eraseUrl(URLS[0])
  await expectNoLeftovers()
  await expect(loadBody(database, shared!.hash)).rejects.toThrow(DamagedBody)
})

test('a watch stores its earlier versions as deltas, which are read like any other', async () => {
  const service = await startTestService(
    {},
    { openDatabase: async () => ({ ...database, close: async () => {} }) },
  )
  onTestFinished(() => service.stop())
  let title = ''
  const site = await service.site({ '/': () => String(pageOf('shop', title)) })
  const runs: Awaited<ReturnType<typeof service.crawl>>[] = []
  for (title of ['Monday', 'Tuesday', 'Wednesday'])
    runs.push(
      await service.crawl({ name: 'watch', urls: [site.url()], personalData: 'keep', legalBasis: 'A test.' }),
    )
  await until(async () => (await database.prisma.delta.count()) === 2)
  const monday = `/snapshots/${runs[0]!.pages[0].snapshotId}/body`
  expect(await service.get(monday)).toBe(String(pageOf('shop', 'Monday')))

  await service.call('DELETE', `/jobs/${runs[2]!.job.id}`)
  await until(async () => (await database.prisma.job.count()) === 2)
  expect(await tablesHolding(database, 'Wednesday')).toEqual([])
  const again = await service.post(`/jobs/${runs[0]!.job.id}/reextract`, {
    extract: { fields: { title: 'h1' } },
  })
  expect((await service.result(again.id)).pages).toMatchObject([{ records: [{ title: 'Monday' }] }])

  await database.query(`UPDATE deltas SET bytes = bytes || 'x'`)
  expect(await service.send('GET', monday)).toMatchObject({
    status: 500,
    body: { detail: expect.stringContaining('is damaged') },
  })
})

const url = fc.constantFrom(...URLS)
/** Few contents, so that URLs and variants share bodies and pages go back to earlier ones. */
const fetched = fc.record({
  kind: fc.constant('fetch' as const),
  url,
  content: fc.nat(7),
  isRedacted: fc.boolean(),
})
const step = fc.oneof(
  { weight: 12, arbitrary: fetched },
  {
    weight: 4,
    arbitrary: fc.record({ kind: fc.constantFrom('settle' as const, 'settle' as const, 'compact' as const) }),
  },
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant('delete' as const), index: fc.nat(), isCutShort: fc.boolean() }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('erase' as const), url }) },
)
const markerOf = (content: number) => noise(content, 12).toString('hex')
const contentPage = (content: number) => pageOf(content === 0 ? 'rewritten' : 'shop', markerOf(content))

/** In the stored bytes as they are, and in all that can be rebuilt from them. */
async function recoverableMarkers() {
  const { rows } = await database.query(
    'SELECT hash, bytes FROM bodies UNION ALL SELECT hash, bytes FROM deltas',
  )
  const all = Buffer.concat(
    await Promise.all(rows.flatMap(({ hash, bytes }) => [bytes, loadBody(database, hash)])),
  )
  return [0, 1, 2, 3, 4, 5, 6, 7].filter((content) => all.includes(markerOf(content)))
}

test('whatever is stored, deleted and erased, the rest reads back and nothing else can be recovered', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    await empty()
    let kept: (Version & { content: number })[] = []
    const expectOnlyKept = async () =>
      expect(await recoverableMarkers()).toEqual(
        [...new Set(kept.map(({ content }) => content))].toSorted((a, b) => a - b),
      )
    for (const step of steps) {
      if (step.kind === 'fetch')
        kept.push({
          ...(await storeVersion(database, step.url, contentPage(step.content), step)),
          content: step.content,
        })
      if (step.kind === 'settle') await settle()
      if (step.kind === 'compact') await compactAllVersions(database)
      if (step.kind === 'delete' && kept.length > 0) {
        const { id } = kept[step.index % kept.length]!
        await deleteOne(id)
        if (!step.isCutShort) await removeRetiredBases(database)
        kept = kept.filter((version) => version.id !== id)
      }
      if (step.kind === 'erase') {
        await eraseUrl(step.url)
        kept = kept.filter((version) => version.url !== step.url)
        await expectOnlyKept()
      }
    }
    await settle()
    await removeRetiredBases(database)
    await expectOnlyKept()
    await expectReadable(kept)
  })
  await fc.assert(property, { seed: 7, numRuns: 10 })
})

test.skipIf(!hasPostgres)('workers, commits, deletions, erasures and reads can all race', async () => {
  const postgres = await startPostgres()
  onTestFinished(() => postgres.close())
  const db = await openDatabase({ databaseUrl: postgres.url, dataDir: undefined, log: silentLog })
  onTestFinished(() => db.close())
  const kept: Version[] = []
  let isCrawling = true
  async function crawl(url: string) {
    for (const [day, random] of noise(url, 40).entries()) {
      const version = await storeVersion(db, url, pageOf('shop', `Content ${random % 23}`))
      await settle(db)
      if (url === URLS[2]) await (day % 10 === 9 && eraseUrl(url, db))
      else if (day % 4 > 0) await deleteOne(version.id, db)
      else kept.push(version)
    }
  }
  async function meanwhile(work: () => Promise<unknown>) {
    while (isCrawling) await work()
  }
  await Promise.all([
    Promise.all(URLS.map(crawl)).finally(() => (isCrawling = false)),
    meanwhile(() => compactAllVersions(db)),
    meanwhile(() => removeRetiredBases(db).then(() => db.query('SELECT'))),
    meanwhile(async () => {
      for (const { bodyHash } of await db.prisma.snapshot.findMany()) await loadBody(db, bodyHash)
    }),
  ])
  await removeRetiredBases(db)
  await expectNoLeftovers(db)
  const left = new Set((await db.prisma.snapshot.findMany()).map(({ id }) => id))
  await expectReadable(
    kept.filter(({ id }) => left.has(id)),
    db,
  )
  expect(await db.prisma.delta.count()).toBeGreaterThan(0)
})
