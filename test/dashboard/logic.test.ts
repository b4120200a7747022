import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ticksAround } from '../../apps/dashboard/charts/scale.ts'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'
import { curlCommand } from '../../apps/dashboard/composer/curl.ts'
import { freshJob, jobDraftOf, jobRequestOf, urlsIn } from '../../apps/dashboard/composer/job-draft.ts'
import { extractOf, rulesDraftOf } from '../../apps/dashboard/composer/rules-draft.ts'
import { draftOf, policyOf } from '../../apps/dashboard/hosts/policy-draft.ts'
import { timeLeftMs, withSighting } from '../../apps/dashboard/jobs/time-left.ts'
import { compareLines, linesOf } from '../../apps/dashboard/page/line-diff.ts'
import { timetableOf, timingDraftOf } from '../../apps/dashboard/schedules/timing.ts'
import { numberAmong } from '../../apps/dashboard/words/numbers.ts'
import { webUrl } from '../../apps/dashboard/words/urls.ts'

test('a shell hands curl the URL and the body unchanged', () => {
  const pieces = fc.constantFrom("'", '"', '\\', '$HOME', '`echo`', '!', '\nJSON\n', 'é', ' ', '$(echo)')
  const awkward = fc.array(pieces).map((list) => list.join(''))
  const property = fc.property(awkward, (name) => {
    const url = `http://127.0.0.1/${name}`
    const command = curlCommand({ method: 'POST', url, body: { name }, needsKey: true })
    const script = `curl() { printf '%s\\0%s\\0' "$3" "$5"; cat; }\n${command}`
    const env = { PATH: process.env.PATH, TREADLIGHT_API_KEY: 'k' }
    const [sentUrl, header, body = ''] = execFileSync('sh', ['-c', script], { encoding: 'utf8', env }).split(
      '\0',
    )
    expect([sentUrl, header, JSON.parse(body)]).toEqual([url, 'Authorization: Bearer k', { name }])
  })
  fc.assert(property, { seed: 1, numRuns: 25 })
})

test.each([
  'http://a.example/\r\n\r\n http://b.example/ \nhttp://a.example/',
  'http://a.example/, http://b.example/',
  'http://a.example/\thttp://b.example/',
  '["http://a.example/","http://b.example/"]',
  "[\n  'http://a.example/',\n  'http://b.example/',\n]",
  '<http://a.example/>; http://b.example/',
])('pasted URLs are told apart in %j', (pasted) => {
  expect(urlsIn(pasted)).toEqual(['http://a.example/', 'http://b.example/'])
})

test.each([
  'a.example/red shoes',
  'http://a.example/?at=1,2&to=http://b.example',
  "http://a.example/?q='x'",
  'http://a.example/?a[]',
])('%s stays whole', (url) => {
  expect(urlsIn(url)).toEqual([url])
})

test('a pasted table gives its other columns as meta, and a bad line is named', () => {
  const request = (urls: string) => jobRequestOf({ ...freshJob(), urls })
  expect(request('sku\tLink\n007\ta.example/1\nTotal\t1').urls).toEqual([
    { url: 'a.example/1', meta: { sku: '007' } },
  ])
  expect(() => request('a.example/1\n\nkettle')).toThrow('line 3: "kettle" is not a usable URL')
})

test("a schedule's URLs come back from the form as they were", () => {
  const tail = fc.array(
    fc.constantFrom(',', ';', '|', '?', 'a', '1', "'", ']', '.example', 'https://b.example/'),
    { maxLength: 6 },
  )
  const lists = fc.uniqueArray(
    tail.map((pieces) => new URL(`https://a.example/${pieces.join('')}`).href),
    { minLength: 1, maxLength: 4 },
  )
  const property = fc.property(lists, (urls) => {
    const stored = {
      ...jobInputOf({ urls }, { chromiumPath: undefined, redisUrl: undefined }).spec,
      name: null,
      urls: urls.map((url) => ({ url })),
    }
    expect(jobRequestOf(jobDraftOf(stored)).urls).toEqual(urls)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test("an edit of a schedule keeps its entries' inputs and forms", () => {
  const url = 'https://court.example/{court}/search'
  const urls = ['a', 'b'].map((q) => ({
    url,
    inputs: { court: [1, 2] },
    steps: [{ form: 'form', set: { q } }],
  }))
  const { spec } = jobInputOf({ urls, paginate: true }, { chromiumPath: undefined, redisUrl: undefined })
  expect(jobRequestOf(jobDraftOf({ ...spec, name: null, urls }))).toMatchObject({ urls, paginate: true })
})

test('unnamed jobs share a series only if they crawl the same', () => {
  const seriesOf = (urls: string) => jobRequestOf({ ...freshJob(), urls }).series
  expect(seriesOf('a.example/1\na.example/2')).toBe(seriesOf('a.example/2\na.example/1'))
  expect(seriesOf('a.example/1')).not.toBe(seriesOf('a.example/2'))
})

test('forms give back what they were filled with', () => {
  const price = { schema: 'Product.offers.price', or: '.price', type: 'number', min: 1 } as const
  const extract = {
    each: 'li',
    key: 'id',
    keyScope: 'page' as const,
    include: ['/a', '/b,c'],
    fields: {
      id: { attr: 'id' },
      name: 'h3',
      price,
      year: { input: 'year' },
      code: { pattern: 'No\\. ', from: 'page' },
      open: { css: 'script', json: 'a', pattern: 'b', type: 'boolean' },
    },
  }
  expect(extractOf(rulesDraftOf(extract))).toEqual(extract)

  const policy = {
    delayMs: 0,
    window: { from: '22:00', to: '05:30', timezone: 'Asia/Tokyo' },
    terms: { verdict: 'allows', note: 'Section 4' },
    latency: { enabled: false, minRiseMs: 0, categories: { search: '/s?q=' } },
  } as const
  expect(policyOf(draftOf(policy))).toEqual(policy)

  for (const cron of ['5 0 * * *', '30 18 * * 0', '*/10 * * * 1-5']) {
    const timetable = { cron, timezone: 'UTC', spreadSeconds: 100 }
    expect(timetableOf(timingDraftOf({ ...timetable, everySeconds: null }))).toEqual(timetable)
  }
})

test('time left follows the recent pace, not time spent paused', () => {
  const first = [{ at: 1_000_000, done: 100 }]
  expect(timeLeftMs(first, 0, 50, 1_000_000)).toBe(500_000)
  expect(timeLeftMs(withSighting(first, { at: 1_010_000, done: 110 }), 0, 40, 1_010_000)).toBe(40_000)
  expect(timeLeftMs([{ at: 5, done: 0 }], 0, 50, 5)).toBeNull()
})

test('a few ticks enclose any range', () => {
  const cents = fc.integer({ min: -1e9, max: 1e9 }).map((value) => value / 100)
  const property = fc.property(cents, fc.nat(1e7), (low, span) => {
    const ticks = ticksAround([low, low + span / 100])
    expect(ticks[0]).toBeLessThanOrEqual(low + 1e-6)
    expect(ticks.at(-1)).toBeGreaterThanOrEqual(low + span / 100 - 1e-6)
    expect(new Set(ticks).size).toBeOneOf([2, 3, 4, 5, 6])
  })
  fc.assert(property, {
    seed: 1,
    examples: [
      [0, 0],
      [49.9, 0],
    ],
  })
})

test('versions are compared by their text, with long runs of the same folded', () => {
  const source = '<p title="a>b">Tea &amp;\n <b>cake</b></p><!-- <p>old --><script>"<p>"</script><li>1 < 2'
  expect(linesOf(source, 'text')).toEqual(['Tea & cake', '1 < 2'])
  const same = ['1', '2', '3', '4', '5', '6']
  const kinds = compareLines([...same, 'old'], [...same, 'new'])?.map(({ kind }) => kind)
  expect(kinds).toEqual(['gap', 'same', 'same', 'same', 'removed', 'added'])
  expect(compareLines(same, same)).toEqual([])
})

test('numbers line up without being rounded', () => {
  expect([numberAmong(27, [44.9]), numberAmong(27, [3]), numberAmong(0.125, [1.5])]).toEqual([
    '27.00',
    '27',
    '0.125',
  ])
})

test('only http and https are linked', () => {
  const others = ['javascript:a()', ' javascript://http://a', 'data:text/html,a', '//a.example', 'http://']
  expect(others.filter(webUrl)).toEqual([])
  expect(webUrl('HTTPS://A.example/b')).toBe('https://a.example/b')
})
