import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'
import { curlCommand } from '../../apps/dashboard/composer/curl.ts'
import { freshJob, jobDraftOf, jobRequestOf, urlsIn } from '../../apps/dashboard/composer/job-draft.ts'
import { timetableOf, timingDraftOf } from '../../apps/dashboard/schedules/timing.ts'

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
  expect(() => request('a.example/1\n\nkettle')).toThrow('Line 3: "kettle" is not a usable URL')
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

test('the form gives back the timetable that it was filled with', () => {
  for (const cron of ['5 0 * * *', '30 18 * * 0', '*/10 * * * 1-5']) {
    const timetable = { cron, timezone: 'UTC', spreadSeconds: 100 }
    expect(timetableOf(timingDraftOf({ ...timetable, everySeconds: null }))).toEqual(timetable)
  }
})
