import { hash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { WARCParser } from 'warcio'
import { exportJob } from '../../apps/core/exports/export.ts'
import { variantOf } from '../../apps/core/records/rules.ts'
import { useApi } from './harness.ts'
import { at, seedJob, seedPage, seedSnapshot } from './seeds.ts'

const api = useApi()
const extract = { fields: { name: 'h1', price: { css: 'b', type: 'number' } } }
const exported = (id, query) => api.send('GET', `/jobs/${id}/export?${query}`)
const fetchedAt = at(0).toISOString()

async function largeJob(pages) {
  const id = await seedJob(api, { extract })
  await api.query(
    `insert into pages (job_id, url, url_key, host, depth, outcome, fetched_at, records)
     select $1, 'https://shop.example/' || n, gen_random_uuid(), 'shop.example', 0, 'fetched', now(),
       json_build_array(json_build_object('name', repeat('x', 200), 'price', n))
     from generate_series(1, $2::int) n`,
    [id, pages],
  )
  return api.get(`/jobs/${id}`)
}

test('JSONL has a row for each record, with meta last', async () => {
  const id = await seedJob(api, { extract })
  const records = [
    { name: 'a', price: 1 },
    { name: 'b', price: null },
  ]
  await seedPage(api, id, 'https://shop.example/1', { records, meta: { row: 4 }, change: 'changed' })
  await seedPage(api, id, 'https://shop.example/2', { records: [records[0]], change: 'unchanged' })
  await seedPage(api, id, 'https://shop.example/3')
  const rows = [
    ...records.map((record) => ({
      pageUrl: 'https://shop.example/1',
      fetchedAt,
      ...record,
      meta: { row: 4 },
    })),
    { pageUrl: 'https://shop.example/2', fetchedAt, ...records[0] },
  ].map((row) => `${JSON.stringify(row)}\n`)
  expect((await exported(id, 'format=jsonl')).body).toBe(rows.join(''))
  expect((await exported(id, 'change=unchanged')).body).toBe(rows[2])
  expect((await exported(id, 'change=new')).body).toBe('')
})

test('CSV keeps text as text and numbers as numbers', async () => {
  const id = await seedJob(api, { extract })
  const cells = [
    ['=SUM(A1)', "'=SUM(A1)"],
    ['-5', "'-5"],
    [' +1', "' +1"],
    ['\t@x', "'\t@x"],
    ['Crème, "fine"', 'Crème, "fine"'],
    ['two\nlines\rhere', 'two\nlines\rhere'],
    [['p', 2], '["p",2]'],
    [null, ''],
  ]
  const records = cells.map(([name]) => ({ name, price: -2.5 }))
  await seedPage(api, id, 'https://shop.example/1', { records, meta: '"=1"' })
  const { body, headers } = await exported(id, 'format=csv')
  expect(headers['content-disposition']).toBe(`attachment; filename="job-${id}.csv"`)
  expect(body.startsWith('\uFEFFpageUrl,fetchedAt,name,price,meta\r\n')).toBe(true)
  expect(parse(body, { from: 2, bom: true, record_delimiter: ['\r\n', '\n', '\r'] })).toEqual(
    cells.map(([, cell]) => ['https://shop.example/1', fetchedAt, cell, '-2.5', "'=1"]),
  )
})

async function readWarc(id) {
  const read = []
  for await (const record of new WARCParser([(await exported(id, 'format=warc')).rawPayload])) {
    read.push({ record, body: Buffer.from(await record.readFully(true)) })
  }
  return read
}

test('a WARC is read back by warcio, with redacted bodies marked', async () => {
  const id = await seedJob(api)
  const bodies = [Buffer.from('<p>año\r\n\r\n'.repeat(50)), Buffer.from([0, 255, 13, 10])]
  const headers = { 'content-type': 'text/html', 'content-encoding': 'gzip', link: 'a\r\nb' }
  const redacted = await seedSnapshot(api, 'https://shop.example/a', bodies[0], { redaction: 1, headers })
  const original = await seedSnapshot(api, 'https://shop.example/b', bodies[1], {
    charset: null,
    headers: {},
  })
  await seedPage(api, id, 'https://shop.example/a', { snapshot_id: redacted })
  await seedPage(api, id, 'https://shop.example/b', { snapshot_id: original })
  await seedPage(api, id, 'https://shop.example/unstored')

  const [info, ...responses] = await readWarc(id)
  expect([info.record.warcType, info.record.warcHeaders.statusline]).toEqual(['warcinfo', 'WARC/1.1'])
  expect(responses.map(({ body }) => body)).toEqual(bodies)
  const [first, second] = responses.map(({ record }) => record)
  expect([first.warcTargetURI, second.warcTargetURI]).toEqual([
    'https://shop.example/a',
    'https://shop.example/b',
  ])
  expect([first, second].map((record) => record.warcHeader('Treadlight-Redacted') ?? null)).toEqual([
    'true',
    null,
  ])
  expect(first.warcPayloadDigest).toBe(`sha256:${hash('sha256', bodies[0])}`)
  expect(first.httpHeaders.headers.get('content-type')).toBe('text/html; charset=utf-8')
})

test('a WARC leads from a redirected URL to its page, by a record that is marked as rebuilt', async () => {
  const id = await seedJob(api)
  for (const [asked, final, columns] of [
    ['/old', '/new'],
    ['/app#/start', '/app'],
    ['/form', '/results', { address_key: randomUUID() }],
  ] as const) {
    const snapshot = await seedSnapshot(api, `https://shop.example${final}`, final, columns)
    await seedPage(api, id, `https://shop.example${asked}`, { snapshot_id: snapshot })
  }
  const records = (await readWarc(id))
    .slice(1)
    .map(({ record }) => [
      record.warcTargetURI,
      record.httpHeaders.statusCode,
      record.httpHeaders.headers.get('location') ?? null,
      record.warcHeader('Treadlight-Rebuilt') ?? null,
    ])
  expect(records).toEqual([
    ['https://shop.example/old', 302, 'https://shop.example/new', 'redirect'],
    ['https://shop.example/new', 200, null, null],
    ['https://shop.example/app', 200, null, null],
    ['https://shop.example/results', 200, null, null],
  ])
})

test('a WARC marks the documents that went through the browser', async () => {
  const id = await seedJob(api)
  const { spec } = await api.get(`/jobs/${id}`)
  for (const [render, type] of [
    [{}, 'text/html'],
    [{}, 'application/json'],
    [false, 'text/html'],
  ]) {
    const url = `https://shop.example/${randomUUID()}`
    const columns = { variant: variantOf({ ...spec, render }), headers: { 'content-type': type } }
    await seedPage(api, id, url, { snapshot_id: await seedSnapshot(api, url, '1', columns) })
  }
  const marks = (await readWarc(id)).slice(1).map(({ record }) => record.warcHeader('Treadlight-Rendered'))
  expect(marks.map(Boolean)).toEqual([true, false, false])
})

test('an export reads no further than its reader, and loses no row between batches', async () => {
  const job = await largeJob(5000)
  let queries = 0
  const counting = { ...api.store.database, query: (...args) => (queries++, api.query(...args)) }
  const stream = exportJob(counting, job, 'jsonl')
  await once(stream, 'readable')
  // The embedded database has one session, so these calls also show that the export holds none.
  for (let call = 0; call < 20; call++) await api.get('/healthz')
  expect(queries).toBeLessThan(6)
  const lines = (await text(stream)).trimEnd().split('\n')
  expect(lines.map((line) => JSON.parse(line).price)).toEqual(Array.from(lines, (_, index) => index + 1))
  expect(lines).toHaveLength(5000)
})

test('an export breaks off if its job is deleted meanwhile', async () => {
  const job = await largeJob(2000)
  const stream = exportJob(api.store.database, job, 'csv')
  await once(stream, 'readable')
  await api.call('DELETE', `/jobs/${job.id}`)
  await expect(text(stream)).rejects.toThrow(/no job/)
})

test('a reader that has stalled does not hold up shutdown', async () => {
  const job = await largeJob(10)
  const records = JSON.stringify([{ name: 'x'.repeat(3_000_000), price: 1 }])
  await api.query('update pages set records = $2 where job_id = $1', [job.id, records])
  const { app } = await api.variant()
  const response = await fetch(`${await app.listen({ host: '127.0.0.1', port: 0 })}/jobs/${job.id}/export`)
  await app.close()
  await expect(response.text()).rejects.toThrow('terminated')
}, 30_000)
