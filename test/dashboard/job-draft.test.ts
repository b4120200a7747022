import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  TreadlightError,
  type JobRequest,
  type Schedule,
  type ScheduledJob,
} from '../../apps/client/index.ts'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'
import { curlCommand } from '../../apps/dashboard/composer/curl.ts'
import { pagerFinding } from '../../apps/dashboard/composer/findings.ts'
import { formDraftOf, freshForm, type FormDraft } from '../../apps/dashboard/composer/form-draft.ts'
import {
  freshJob,
  jobDraftOf,
  sampleOptionsOf,
  type JobDraft,
} from '../../apps/dashboard/composer/job-draft.ts'
import { inJobFormWords } from '../../apps/dashboard/composer/job-labels.ts'
import { jobRequestOf } from '../../apps/dashboard/composer/job-request.ts'
import { mergeEdits } from '../../apps/dashboard/composer/merge-edits.ts'
import { pastedUrls } from '../../apps/dashboard/composer/pasted-urls.ts'
import { freshShop } from '../../apps/dashboard/composer/sources/shop-draft.ts'
import { laidOver, ownPartOf } from '../../apps/dashboard/composer/sources/shop-rules.ts'
import { submissionOf } from '../../apps/dashboard/composer/submission.ts'
import { withOffer } from '../../apps/dashboard/rules/offers.ts'
import { timetableOf, timingDraftOf } from '../../apps/dashboard/schedules/timing.ts'

const asJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value))
const urlsIn = (text: string) => pastedUrls(text).urls.map((entry) => entry.text)

/** The job as the service would store and show it. */
function stored(request: JobRequest): ScheduledJob {
  const { name, urls, spec } = jobInputOf(asJson(request), { chromiumPath: 'chromium', redisUrl: undefined })
  return asJson({ name, urls, ...spec })
}

/** Without what it was filled from, a draft is as if each control had been typed into. */
function retyped(draft: JobDraft): JobDraft {
  return {
    ...draft,
    stored: undefined,
    searches: draft.searches.map((search) => ({ ...search, stored: undefined })),
    shops: draft.shops.map((shop) => ({ ...shop, stored: undefined })),
  }
}

function editOf(job: Partial<JobRequest>, etag = '"1"'): FormDraft {
  const timetable = { cron: '05 06 * * *', timezone: 'UTC', everySeconds: null, spreadSeconds: null }
  return formDraftOf({
    id: 'id',
    etag,
    job: stored({ urls: ['a.example/1'], ...job }),
    ...timetable,
  } as Schedule & { etag: string })
}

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
  expect(() => request('a.example/1\n\nkettle')).toThrow('The first is line 3.')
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
    expect(jobRequestOf(retyped(jobDraftOf(stored({ urls })))).urls).toEqual(urls)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

describe('a stored job comes back from the form unchanged', () => {
  type Choices = { [Key in keyof JobRequest]?: JobRequest[Key][] }
  const search = 'https://court.example/search'
  const price = { css: 'b', type: 'number' as const }
  const extract = { each: 'li', key: 'name', fields: { name: 'h2', price } }

  const WITH_CONTROLS: Choices = {
    name: [null, 'Kettles'],
    urls: [
      ['a.example/1', 'b.example/2,3'],
      [
        {
          url: 'https://{city}.example/{n}',
          inputs: { city: ['a', 'b'], n: { from: 1, to: 9, step: 2, pad: 3 } },
        },
      ],
      [
        {
          url: search,
          json: { query: '{ cases {id} }', at: '{day}' },
          inputs: { day: { from: '2026-01-01', to: '2026-02-01', stepDays: 7, format: 'dd/MM' } },
        },
      ],
      [
        { url: search, form: { q: '', n: 3, all: 'true' }, meta: { id: 1 } },
        { url: search, json: null },
      ],
      [
        'a.example/1',
        {
          url: search,
          inputs: { year: [2019, '2020'] },
          steps: [
            { form: '#notice', click: '.ok' },
            { form: '#search', set: { year: '{year}', open: true, kinds: ['a', 2] } },
          ],
        },
      ],
    ],
    paginate: [
      undefined,
      true,
      { link: 'a.next', total: '.count' },
      { json: 'links.next', total: { json: 'meta.total', type: 'number' } },
      { json: 'meta.cursor', param: 'after', totalHeader: 'X-Total' },
      { param: 'page', start: 0, step: 2, total: { pattern: 'of (\\d+)' } },
      { param: 'offset', step: 'records' },
    ],
    follow: [
      false,
      true,
      [
        'a.item, a.more',
        { json: 'items.url' },
        { css: 'a', attr: 'data-to', each: 'tr', carry: { shelf: 'td', was: price } },
      ],
    ],
    sitemaps: [false, true, ['a.example/map.xml']],
    render: [false, true, { waitFor: '.price', scroll: 0, allowPost: ['/graphql'] }],
    include: [[], ['/a/', '*.html$']],
    extract: [extract, { ...extract, preset: 'product', variants: true, locale: 'de-DE' }],
    overrides: [
      undefined,
      [{ host: 'b.example', extract: { fields: { price: { ...price, css: 'i' } } }, paginate: false }],
      [
        { include: ['/app/'], render: true, follow: false, extract: { locale: 'es-ES' } },
        { host: 'a.example', paginate: { link: '.on' }, follow: ['a'] },
      ],
    ],
    alerts: [undefined, [{ channel: 'slack', when: [{ field: 'price', below: 5 }] }]],
    delayMs: [undefined, 0, 1234],
    maxPages: [undefined, 7],
    purpose: ['analysis', 'search'],
    snapshots: [true, false],
    maxDepth: [undefined, 0],
    headers: [{}, { 'Accept-Language': 'de' }],
    redactSelectors: [[], ['.review']],
    cookies: [undefined, true],
  }

  const AWKWARD: Choices = {
    urls: [
      [
        {
          url: search,
          inputs: { q: [' a ', '', 'b\nc'], court: ['x'] },
          form: { q: '{q}' },
          steps: [{ form: 'form' }],
        },
        { url: 'a.example/1', meta: null },
      ],
    ],
    exclude: [['/red shoes', '/a, /b']],
    paginate: [{}, { param: ' p ' }],
    extract: [
      {
        ...extract,
        fields: { name: { css: ' h2', type: 'text', all: false }, price: { ...price, or: 'i', min: 1 } },
      },
    ],
    overrides: [[{ host: 'b.example', redactSelectors: [], extract: { each: 'li', fields: {} } }]],
    webhook: [
      {
        url: 'tool.example/hook',
        secret: `whsec_${Buffer.alloc(24).toString('base64')}`,
        events: ['job.finished'],
      },
    ],
  }

  function jobsFrom(...tables: Choices[]) {
    const keys = new Set(tables.flatMap((table) => Object.keys(table) as (keyof Choices)[]))
    const options = [...keys].map((key) => [
      key,
      fc.constantFrom(...tables.flatMap((table): unknown[] => table[key] ?? [])),
    ])
    return fc.record<JobRequest>(Object.fromEntries(options)).map(stored)
  }

  test('when its controls are left alone, also after a reload', () => {
    const property = fc.property(jobsFrom(WITH_CONTROLS, AWKWARD), (job) => {
      const draft = { ...asJson(jobDraftOf(job)), maxPages: '3' }
      expect(stored(jobRequestOf(draft))).toEqual({ ...job, maxPages: 3 })
    })
    fc.assert(property, { seed: 1, numRuns: 100 })
  })

  test('when all of it is typed in', () => {
    const property = fc.property(jobsFrom(WITH_CONTROLS), (job) => {
      expect(stored(jobRequestOf(retyped(jobDraftOf(job))))).toEqual(job)
    })
    fc.assert(property, { seed: 1, numRuns: 100 })
  })

  test("and the service's defaults are not shown as other options", () => {
    expect(editOf({}).others).toBe('')
  })

  test('with its timetable', () => {
    expect(Object.keys(submissionOf(editOf({})).body)).toEqual(['job'])
  })
})

test('unticking links, sitemaps and scripts stops them, whatever details they had', () => {
  const draft = editOf({ follow: ['a.item'], sitemaps: ['a.example/map.xml'], render: { scroll: 2 } })
  const { links, sitemaps, scripts } = draft
  const isOn = false
  const request = jobRequestOf({
    ...draft,
    links: { ...links, isOn },
    sitemaps: { ...sitemaps, isOn },
    scripts: { ...scripts, isOn },
  })
  expect(stored(request)).toMatchObject({ follow: false, sitemaps: false, render: false })
  expect(() => jobRequestOf({ ...draft, others: '{ "follow": true }' })).toThrow('under “Links and sitemaps”')
})

test('an edit of the URLs keeps the meta of those that stay', () => {
  const draft = editOf({ urls: [{ url: 'a.example/1', meta: { sku: 7 } }] })
  expect(jobRequestOf({ ...draft, urls: `a.example/2\n${draft.urls}` }).urls).toEqual([
    'a.example/2',
    { url: 'https://a.example/1', meta: { sku: 7 } },
  ])
})

test("a site's rules hold only what differs, and cannot take a rule away", () => {
  const draft = editOf({ extract: { each: 'li', fields: { name: 'h2', price: 'b' } } })
  const shown = laidOver(draft.rules, {})
  const overridesWith = (changes: object) => {
    const shop = { ...freshShop('b.example'), rules: ownPartOf(draft.rules, { ...shown, ...changes }) }
    return jobRequestOf({ ...draft, shops: [shop] }).overrides
  }
  expect(overridesWith({ fields: shown.fields.with(1, { ...shown.fields[1]!, path: 'i' }) })).toEqual([
    { host: 'b.example', extract: { fields: { price: 'i' } } },
  ])
  expect(() => overridesWith({ each: '' })).toThrow('cannot take one away')
})

test("a listing's example at one site keeps the job's preset", () => {
  const draft = { ...freshJob(), urls: 'a.example\nb.example' }
  const offer = {
    each: 'li',
    key: 'name',
    fields: { name: { css: 'h2' } },
    values: {},
    alternatives: {},
    warnings: [],
  }
  const rules = ownPartOf(draft.rules, { ...draft.rules, ...withOffer(draft.rules, offer) })
  expect(stored(jobRequestOf({ ...draft, shops: [{ ...freshShop('b.example'), rules }] }))).toMatchObject({
    extract: { preset: 'product' },
    overrides: [{ extract: { each: 'li', key: 'name' } }],
  })
})

test('an example that was never made a field is not passed over', () => {
  const draft = { ...freshJob(), urls: 'a.example' }
  const rules = { ...draft.rules, examples: [{ name: 'name', value: 'Kettle' }] }
  expect(() => jobRequestOf({ ...draft, rules })).toThrow('not fields yet')
})

test('a next link that a job would leave is not offered', () => {
  const pager = { paginate: true as const, nextUrl: null, isFollowed: false, note: 'It may not be used.' }
  expect(pagerFinding(pager)).toEqual({ tone: 'warn', words: expect.stringContaining(pager.note) })
})

test("a search's sample is its first combination", () => {
  const inputs = { day: { from: '2024-03-01', to: '2024-03-09', format: 'dd/MM' }, name: ['"A"', 'B'] }
  const draft = editOf({ urls: [{ url: 'https://a.example/?d={day}', inputs, form: { q: '{name}' } }] })
  const url = 'https://a.example/?d=01%2F03'
  expect([...sampleOptionsOf(draft).searches!]).toEqual([[url, { url, form: { q: '"A"' } }]])
})

test('a late edit is joined with the one before it, and a clash is named', () => {
  const opened = editOf({ urls: ['a.example/1', 'a.example/2'] })
  const mine = { ...opened, urls: `${opened.urls}\na.example/mine`, name: 'Mine', delaySeconds: '2' }
  const newer = editOf({ urls: ['a.example/2', 'a.example/theirs'], name: 'Theirs', maxDepth: 1 }, '"2"')
  const { draft, clashes, theirs } = mergeEdits(mine, newer)
  expect([clashes, theirs]).toEqual([['the name'], { name: 'Theirs' }])
  expect(submissionOf(draft)).toMatchObject({
    etag: '"2"',
    body: { job: { name: 'Mine', delayMs: 2000, maxDepth: 1 } },
  })
  expect(urlsIn(draft.urls)).toEqual(['https://a.example/2', 'a.example/mine', 'https://a.example/theirs'])
})

test.each([
  ['urls[1] is wrong.', 'Line 3 is wrong.', { label: 'URLs' }],
  ['job.urls[1].meta.sku has a NUL character.', 'Line 3 has a NUL character.', { label: 'URLs' }],
  ['urls[2].steps[0].form is wrong.', '“Selector of the form” is wrong.', { part: 'Search 1' }],
  ['urls[2].inputs.year never gets from 2 to 1.', '{year} never gets from 2 to 1.', { label: '{year} is' }],
  ['overrides[1].paginate.link is wrong.', '“Selector of the next link” is wrong.', { part: 'Site 2' }],
  ['extract.fields.price.css: no.', 'The field “price”: no.', { part: 'What to read' }],
  ['job.maxDepth must be a number.', 'maxDepth must be a number.', { label: 'Other options, as JSON' }],
  ['spreadSeconds must be from 60 to 120, not 180.', '“Spread over” must be from 1 to 2 minutes, not 3.', {}],
])('%s stands at its control', (detail, message, place) => {
  const draft = { ...freshForm('daily'), urls: 'a.example/1\n\na.example/2', others: '{ "maxDepth": "2" }' }
  expect(inJobFormWords(new TreadlightError(400, detail), draft)).toMatchObject({ message, place })
})

test('unnamed jobs share a series only if they crawl the same, and unnamed watches never', () => {
  const bodyOf = (urls: string, repeat: 'once' | 'daily' = 'once') =>
    submissionOf({ ...freshForm(repeat), urls }).body
  const seriesOf = (urls: string) => (bodyOf(urls) as JobRequest).series
  expect(seriesOf('a.example/1\na.example/2')).toBe(seriesOf('a.example/2\na.example/1'))
  expect(seriesOf('a.example/1')).not.toBe(seriesOf('a.example/2'))
  expect(bodyOf('a.example/1', 'daily')).not.toEqual(bodyOf('a.example/1', 'daily'))
})

test('the form gives back the timetable that it was filled with', () => {
  for (const cron of ['5 0 * * *', '30 18 * * 0', '*/10 * * * 1-5']) {
    const timetable = { cron, timezone: 'UTC', spreadSeconds: 100 }
    expect(timetableOf(timingDraftOf({ ...timetable, everySeconds: null }))).toEqual(timetable)
  }
})
