import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { PrismaPg } from '@prisma/adapter-pg'
import { Pool } from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { PrismaClient } from '../../apps/core/store/db/generated/client.ts'
import { JobRequest } from '../../apps/api/schemas/job-request.ts'
import { problem, useApi } from './harness.ts'

const api = useApi()
const urls = ['https://shop.example/']
const json = { 'content-type': 'application/json' }
const field = (rule) => ({ urls, extract: { fields: { price: rule } } })

test.each([
  [{}, /^urls is required/],
  [[], /^The body must be an object, not a list/],
  [{ url: urls[0] }, /^url is not a known field. Did you mean "urls"/],
  [{ urls: [] }, /^urls is empty/],
  [{ urls: [' ', ''] }, /^urls has only blank entries/],
  [{ urls: urls[0] }, /^urls must be a list, not the text/],
  [{ urls: [...urls, 7] }, /^urls\[1\] must be text, or an object, not 7/],
  [{ urls: [{ url: urls[0], mta: 1 }] }, /^urls\[0\].mta is not a known field. Did you mean "meta"/],
  [{ urls: ['', 'gopher://shop.example/'] }, /^urls\[1\] \("gopher:/],
  [{ urls, max_pages: 5 }, /Did you mean "maxPages"/],
  [{ urls, maxPages: '5' }, /^maxPages must be a whole number, not the text "5"/],
  [{ urls, maxPages: null }, /leave it out/],
  [{ urls, maxAttempts: 21 }, /^maxAttempts must be from 1 to 20, not 21/],
  [{ urls, purpose: 'serach' }, /one of analysis, search, ai-input, ai-train.*Did you mean "search"/],
  [{ urls, follow: 'a' }, /^follow must be true or false, or a list/],
  [{ urls, follow: ['a', 'a[['] }, /^follow\[1\] is not a usable CSS selector/],
  [{ urls, exclude: ['cart'] }, /^exclude\[0\] must start with \//],
  [{ urls, headers: { Cookie: 'a=b' } }, /^headers.Cookie cannot be set/],
  [{ urls, headers: { Accept: 'a\r\nCookie: b' } }, /^headers.Accept must be one line/],
  [{ urls, personalData: 'keep', legalBasis: ' ' }, /^legalBasis is required/],
  [{ urls, render: true }, /^render needs Chromium/],
  [{ urls, webhook: { url: urls[0], secret: 'open sesame' } }, /^webhook.secret must be whsec_/],
  [{ urls, name: 'x'.repeat(501) }, /^name has 501 characters; the limit is 500/],
  [{ urls, name: 'a\0b' }, /^name has a NUL/],
  [{ urls: [{ url: urls[0], meta: { note: '\ud83d' } }] }, /^urls\[0\].meta.note has half of a surrogate/],
  [{ urls: [{ url: urls[0], meta: 2 ** 60 }] }, /^urls\[0\].meta is a number too large/],
  [field({ css: 'b', or: { css: 'i', or: { cs: 'u' } } }), /^extract.fields.price.or.or.cs is not a known/],
  [field({ css: 'b', type: 'Number' }), /^extract.fields.price.type must be one of.*Did you mean "number"/],
  [field('b[['), /^extract.fields.price/],
])('a job of %j is refused', async (body, detail) => {
  expect(problem(await api.send('POST', '/jobs', body), 400)).toMatch(detail)
})

test('a password in a URL is refused without being repeated', async () => {
  const detail = problem(await api.send('POST', '/jobs', { urls: ['https://me:hunter2@shop.example/'] }), 400)
  expect(detail).toMatch(/^urls\[0\].*password/)
  expect(detail).not.toContain('hunter2')
})

test('no value in any field gives a 500, or an error that names nothing', async () => {
  const value = fc.oneof(fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }), fc.string({ unit: 'binary' }))
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(JobRequest.properties)),
    value,
    async (key, sent) => {
      const reply = await api.send('POST', '/jobs', { urls, [key]: sent })
      if (reply.statusCode !== 202) expect(problem(reply, 400)).toContain(key)
    },
  )
  await fc.assert(property, { seed: 11, numRuns: 400 })
})

test.each([
  ['{"urls": [', json, 400, /not valid JSON/],
  ['', json, 400, /The body is empty.*urls/],
  [Buffer.from('{"urls": ["caf\xe9.example"]}', 'latin1'), json, 400, /not valid UTF-8/],
  [`{"urls": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`, json, 400, /nested more than 32/],
  ['{"urls": ["a.example"], "headers": {"__proto__": "x"}}', json, 400, /__proto__/],
  ['{}', { 'content-type': 'application/x-www-form-urlencoded' }, 415, /With curl, add -H/],
  ['{}', { 'content-type': 'text/plain' }, 415, /must be application\/json/],
  ['{}', { 'content-type': 'json' }, 415, /must be application\/json/],
  ['{}', { ...json, 'content-encoding': 'gzip' }, 415, /uncompressed/],
])('unreadable body %# is refused with how to fix it', async (body, headers, status, detail) => {
  expect(problem(await api.send('POST', '/jobs', body, headers), status)).toMatch(detail)
})

test('a body over the limit gets an error that names the limit', async () => {
  const reply = await api.send('POST', '/preflight', { url: 'x'.repeat(2 ** 20) })
  expect(problem(reply, 413)).toContain('1 MiB')
})

test.each(['utf8', 'utf16le'])('a body saved as %s with a byte-order mark works', async (encoding) => {
  const body = Buffer.from(`\uFEFF${JSON.stringify({ urls, name: 'año' })}`, encoding)
  expect((await api.send('POST', '/jobs', body, json)).json().name).toBe('año')
})

test('an action takes an empty body under any label, and refuses fields', async () => {
  const { id } = await api.post('/jobs', { urls })
  for (const headers of [{}, json, { 'content-type': 'application/x-www-form-urlencoded' }]) {
    expect((await api.send('POST', `/jobs/${id}/pause`, '', headers)).statusCode).toBe(200)
  }
  expect((await api.post(`/jobs/${id}/pause`, {})).status).toBe('paused')
  expect(problem(await api.send('POST', `/jobs/${id}/retry`, { delayMs: 5 }), 400)).toContain('delayMs')
})

test.each([
  ['/jobs?limit=1001', 400, /^limit must be from 1 to 1,000/],
  ['/jobs?limit=ten', 400, /^limit must be a whole number/],
  ['/jobs?limit=1&limit=2', 400, /^limit must be a whole number, not a list/],
  ['/jobs?staus=failed', 400, /^staus is not a known query parameter. Did you mean "status"/],
  ['/jobs?status=canceled', 400, /Did you mean "cancelled"/],
  ['/jobs?cursor=abc', 400, /^cursor/],
  ['/hosts?cursor=AA', 400, /^cursor/],
  ['/jobs?scheduleId=7', 400, /^scheduleId/],
  ['/jobs?series=a%00', 400, /^series has a NUL/],
  ['/metrics?x=1', 400, /takes none/],
  ['/jobs/7', 404, /no job/],
  ['/jobs/%00', 404, /NUL/],
  ['/jobs/%zz', 400, /not a valid url/],
  ['/job', 404, /Did you mean "\/jobs"/],
  ['/jobs/7/page', 404, /Did you mean "\/jobs\/7\/pages"/],
  ['/jobs/7/cancel', 405, /takes POST, not GET/],
])('GET %s is a problem', async (url, status, detail) => {
  expect(problem(await api.send('GET', url), status)).toMatch(detail)
})

test('broken HTTP gets a problem too', async () => {
  const { app } = await api.variant()
  await app.listen({ host: '127.0.0.1', port: 0 })
  const socket = connect(app.server.address().port, '127.0.0.1')
  await once(socket, 'connect')
  socket.write('GET /series/two words/history HTTP/1.1\r\nHost: localhost\r\n\r\n')
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400.*problem\+json.*Percent-encode/s)
})

test('while the database is unreachable, calls answer 503', async () => {
  const hangsUp = createServer((socket) => socket.destroy())
  await once(hangsUp.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void hangsUp.close())
  const pool = new Pool({ host: '127.0.0.1', port: hangsUp.address().port, user: 'treadlight' })
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
  const database = { prisma, query: (text, values) => pool.query(text, values) }
  const orphan = await api.variant({ store: { database } })
  for (const url of ['/healthz', '/jobs']) {
    const reply = await orphan.send('GET', url)
    expect(problem(reply, 503)).toContain('database')
    expect(reply.headers['retry-after']).toBeDefined()
  }
})
