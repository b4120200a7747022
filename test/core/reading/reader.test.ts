import { afterAll, expect, test } from 'vitest'
import { createReader } from '../../../apps/core/reading/threads/reader.ts'
import { bytesOf, page, RULES } from './pages.ts'

const reader = createReader({ threads: 2 })
afterAll(() => reader.close())

const rules = { ...RULES, extract: { fields: { title: 'h1' } } }
const KEEP = { keepBody: true }
const titleOf = (outcome) => outcome.reading?.records[0].title ?? outcome.code

test('gives each of many pages its own answer, and leaves the bytes with the caller', async () => {
  const pages = Array.from({ length: 50 }, (_, at) => page(`<h1>${at}</h1>`))
  const outcomes = await Promise.all(pages.map((one) => reader.read(one, rules, { keepBody: false })))
  expect(outcomes.map(titleOf)).toEqual(pages.map((_, at) => `${at}`))
  expect(outcomes[0].packed).toBeNull()
  expect(pages[7].bytes.toString()).toBe('<h1>7</h1>')
})

test.each([rules, RULES, { ...rules, redact: false }])(
  'a stored body reads as it first did: %#',
  async (given) => {
    const received = page(bytesOf('<h1>caf', [0xe9], ' a@b.example</h1><a href=x>x</a>'), {
      'x-robots-tag': 'noindex',
    })
    const { facts, packed, reading } = await reader.read(received, given, KEEP)
    const stored = { url: received.url, packed, charset: facts.charset, headers: facts.headers }
    expect(await reader.reread(stored, given)).toEqual({ kind: 'read', reading, isRefresh: false })
    expect(facts.redaction === null).toBe(!given.redact)
  },
)

test('tells walls, error pages, empty bodies and deep pages apart', async () => {
  const read = (...given) => reader.read(page(...given), rules, KEEP)
  expect(await read('', { 'cf-mitigated': 'challenge' }, 403)).toMatchObject({ kind: 'wall' })
  expect(await read('<h1>Verify you are human</h1>')).toMatchObject({ kind: 'wall' })
  expect(await read('<h1>No such page</h1>', {}, 404)).toEqual({ kind: 'error_page' })
  expect(await read(' \n')).toMatchObject({ kind: 'failed', code: 'bad_response' })
  expect(await read('<section>'.repeat(30_000))).toMatchObject({ kind: 'failed', code: 'too_complex' })
})

test('extracts from given HTML or JSON, redacted', async () => {
  const url = 'https://shop.example/'
  expect(await reader.extract({ url, html: 'x<h1>a@b.example</h1>', extract: rules.extract })).toEqual({
    kind: 'read',
    records: [{ title: '[redacted-email]' }],
    warnings: [],
  })
  const json = await reader.extract({ url, html: '{"a":"ñ"}', extract: { fields: { a: { json: 'a' } } } })
  expect(json.records).toEqual([{ a: 'ñ' }])
})

test('reads sitemaps and surveys pages', async () => {
  const bytes = Buffer.from('<urlset><url><loc>https://shop.example/a</loc></url></urlset>')
  const sitemap = await reader.sitemap({ url: 'https://shop.example/sitemap.xml', bytes })
  expect(sitemap.pages).toEqual(['https://shop.example/a'])
  const { survey } = await reader.survey(page('<a href=/t>Terms of use</a>'), 'Treadlight')
  expect(survey.termsUrl).toBe('https://shop.example/t')
})

test.each([
  ['time', { timeLimitMs: 1500 }, '<p>'.repeat(3000), '.none ~ p ~ p ~ p ~ p', /1.5 s/],
  ['time in a pattern', { timeLimitMs: 1500 }, 'a'.repeat(60), { pattern: '(a+)+b' }, /1.5 s/],
  ['memory', { memoryLimitMb: 48, timeLimitMs: 50_000 }, '<p>x'.repeat(2_000_000), 'h1', /48 MB/],
])('a page that runs out of %s fails alone', async (_, limits, html, title, message) => {
  const small = createReader({ threads: 1, ...limits })
  const good = () => small.read(page('<h1>Fine</h1>'), rules, KEEP)
  const bad = () => small.read(page(html), { ...RULES, extract: { fields: { title } } }, KEEP)
  const outcomes = await Promise.all([good(), bad(), good(), good(), good(), good()])
  await small.close()
  expect(outcomes.map(titleOf)).toEqual(['Fine', 'too_complex', 'Fine', 'Fine', 'Fine', 'Fine'])
  expect(outcomes[1].message).toMatch(message)
})

test('closing rejects what is waiting and what comes later', async () => {
  const closing = createReader({ threads: 1 })
  const waiting = closing.read(page('<p>x'), rules, KEEP).catch((error) => error.message)
  await closing.close()
  expect(await waiting).toMatch(/closed/)
  await expect(closing.read(page('<p>x'), rules, KEEP)).rejects.toThrow(/closed/)
})

test("one job's backlog does not hold up another job's page", async () => {
  const single = createReader({ threads: 1 })
  const order: string[] = []
  const read = (job: string) => single.read(page('<h1>x</h1>'), rules, KEEP, job).then(() => order.push(job))
  await Promise.all([...Array.from({ length: 50 }, () => read('large')), read('small')])
  await single.close()
  expect(order.indexOf('small')).toBeLessThan(8)
})

test('tells whether pages wait for a thread', async () => {
  const reads = Array.from({ length: 20 }, () => reader.read(page('<h1>x</h1>'), rules, KEEP))
  expect(reader.queuedMs()).toBeGreaterThan(0)
  await Promise.all(reads)
  expect(reader.queuedMs()).toBe(0)
})
