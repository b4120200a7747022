import { describe, expect, test } from 'vitest'
import { summaryOf } from '../../apps/cli/output/job-summary.ts'
import { offerLines } from '../../apps/cli/output/repair-offer.ts'
import { createClient } from '../../apps/client/index.ts'
import { useTestService } from '../support/service.ts'
import { html, redirect, typed, withEtag } from '../support/site.ts'
import { watchOf } from './watch.ts'

const service = useTestService()

const PRICE = { css: '.price', type: 'number', min: 1 }
const FIELDS = { name: 'h1', price: PRICE }
const ITEMS = [
  ['Kettle', 49.9],
  ['Pan', 12.5],
  ['Whisk', 7.25],
  ['Ladle', 18],
  ['Sieve', 9.95],
].map(([name, price], at) => ({ name, price, at, sku: `K-${at}` }))

const oldPage = ({ name, price }) => `<h1>${name}</h1><b class="price">$${price}</b>`
const newPage = ({ name, price }) =>
  `<p class="bar">Free shipping over $49.90</p><h1>${name}</h1><b class="css-1x9k2 pay">$${price}</b>`

/** A shop that has been crawled once in its first design. Without `each`, every item has a page. */
async function shopOf(first, request: any = { extract: { fields: FIELDS } }, items = ITEMS) {
  let design = first
  const isListing = request.extract?.each !== undefined
  const site = await service.site({
    '*': (hit) =>
      withEtag(hit, html(design(isListing ? items : (items[Number(hit.path.slice(1))] ?? items[0])))),
  })
  const urls = isListing ? [site.url()] : items.map(({ at }) => site.url(`/${at}`))
  const watch = watchOf(service, site.host, { urls, ...request })
  await watch.run()
  async function run(next = design, options = {}) {
    design = next
    const result = await watch.run(options)
    const { warnings } = await service.get(`/jobs/${result.job.id}/health`)
    const emptied = warnings.filter(({ code }) => code === 'field_empty')
    return { ...result, emptied, warning: emptied.find(({ field }) => field === 'price') }
  }
  return { ...watch, site, run }
}

describe('a warning that a field has emptied', () => {
  test('offers a rule for as long as it is open, and applies nothing', async () => {
    const shop = await shopOf(oldPage)
    const { warning } = await shop.run((item) => newPage(item.at === 1 ? { ...item, price: 14 } : item))
    const rule = { css: '.pay', type: 'number', min: 1 }
    const suggestion = {
      rule,
      checkedPages: 5,
      matchedPages: 4,
      checkedRecords: 5,
      matchedRecords: 4,
      doubts: [],
    }
    expect(warning.suggestion).toEqual(suggestion)
    expect(offerLines(warning).join('\n')).toMatch(/4 of 5 records.*\n.*\{"fields":\{"price":\{"css":".pay"/)

    const later = await shop.run()
    expect([later.warning, later.pages[0].records[0].price]).toEqual([warning, null])
    expect((await service.get(shop.path)).warnings).toEqual([warning])
    expect((await service.list('/series')).find(({ series }) => series === shop.site.host).warnings).toEqual([
      warning,
    ])

    const mended = await shop.run(undefined, { extract: { fields: { ...FIELDS, price: rule } } })
    expect([mended.emptied, mended.pages[1].records[0].price]).toEqual([[], 14])
  })

  test.each([
    ['fits one page by chance', (item) => newPage({ ...item, price: 99 })],
    [
      'reads the former price',
      ({ name, price }) => `<h1>${name}</h1><s class="then">$${price}</s><b class="pay">$3</b>`,
    ],
  ])('offers no rule that %s', async (_, design) => {
    const { warning } = await (await shopOf(oldPage)).run(design)
    expect([warning.suggestion, warning.noSuggestion.code]).toEqual([undefined, 'no_rule'])
  })

  describe('when items have gone on sale', () => {
    const onSale =
      (design, count = 2) =>
      ({ name, price, at }) =>
        `<h1>${name}</h1>${design(price, at < count ? price - 5 : price)}`
    const box = (sale) => (was, now) =>
      `<div class="cost">${was === now ? `<b class="amt">$${now}</b>` : sale(was, now)}</div>`
    const struck = box((was, now) => `<s class="amt">$${was}</s> <b class="amt">$${now}</b>`)
    const renamed = (name) =>
      box(
        (was, now) =>
          `<p class="${name}"><b class="amt">$${was}</b></p><p class="special-price"><b class="amt">$${now}</b></p>`,
      )
    const data = (regularPrice, finalPrice) =>
      `<script type="application/json" id="data">${JSON.stringify({ regularPrice, finalPrice })}</script>`
    const labelled = (was, now) => `<dl><dt>Regular price<dd>$${was}<dt>Your price<dd>$${now}</dl>`

    test.each([
      ['struck through', struck, [44.9, 7.5], []],
      ['named as old', renamed('old-price'), [null, null], [/reads nothing/]],
      ['named as regular', renamed('regular-price'), [null, null], [/reads nothing/]],
      ['a regular one in JSON', data, [44.9, 7.5], [/Another rule/]],
      ['labelled as regular', labelled, [44.9, 7.5], [/Another rule/]],
    ])('offers no rule that reads the price that is %s', async (_, design, reduced, doubts) => {
      const shop = await shopOf(oldPage)
      const { suggestion } = (await shop.run(onSale(design))).warning
      const { pages } = await shop.run(undefined, {
        extract: { fields: { ...FIELDS, price: suggestion.rule } },
      })
      expect([pages.map(({ records }) => records[0].price), suggestion.doubts]).toEqual([
        [...reduced, 7.25, 18, 9.95],
        doubts.map((doubt) => expect.stringMatching(doubt)),
      ])
    })

    test('offers nothing if only the regular price fits enough of them', async () => {
      const { warning } = await (await shopOf(oldPage)).run(onSale(data, 4))
      expect([warning.suggestion, warning.noSuggestion.code]).toEqual([undefined, 'no_rule'])
    })

    test('says so when two rules fit and no name tells them apart', async () => {
      const design = (was, now) => `<b class="one">$${was}</b><b class="other">$${now}</b>`
      const { warning } = await (await shopOf(oldPage)).run(onSale(design))
      expect(warning.suggestion.doubts).toEqual([expect.stringMatching(/Another rule/)])
    })
  })

  test('offers no banner that fits the pages that cost the same', async () => {
    const items = ITEMS.slice(0, 4).map((item) => (item.at === 1 ? { ...item, price: 49.9 } : item))
    const { warning } = await (
      await shopOf(oldPage, undefined, items)
    ).run((item) => newPage({ ...item, price: 99 }))
    expect(warning.noSuggestion.code).toBe('no_rule')
  })

  test('says so when every checked value is the same', async () => {
    const shop = await shopOf(
      oldPage,
      undefined,
      ITEMS.map((item) => ({ ...item, price: 7.25 })),
    )
    expect((await shop.run(newPage)).warning.suggestion).toMatchObject({
      rule: { css: '.pay' },
      doubts: [expect.stringMatching(/same value/)],
    })
  })

  test("is shown with its offer in the command line's summary, also when no field is left", async () => {
    const { job } = await (await shopOf(oldPage, { extract: { fields: { price: PRICE } } })).run(newPage)
    const summary = await summaryOf(createClient({ baseUrl: service.base }), job)
    expect(summary).toMatch(/5 of 5 records.*\n +\{"fields":\{"price":\{"css":".pay"/)
  })

  test('says why there is nothing to check a rule on', async () => {
    const single = await shopOf(oldPage, undefined, ITEMS.slice(0, 1))
    const unkept = await shopOf(oldPage, { extract: { fields: FIELDS }, snapshots: false })
    expect((await single.run(newPage)).warning.noSuggestion.code).toBe('too_few')
    expect(offerLines((await unkept.run(newPage)).warning)).toEqual([expect.stringMatching(/no snapshots/)])
  })

  test('keeps the old rule for pages that have the old design', async () => {
    const price = { css: '.price', attr: 'title', type: 'number' }
    const first = (item) => oldPage(item).replace('<b ', `<b title="${item.price}" `)
    const shop = await shopOf(first, { extract: { fields: { name: 'h1', price } } })
    const { rule } = (await shop.run((item) => (item.at < 3 ? newPage(item) : first(item)))).warning
      .suggestion
    const { pages } = await shop.run(undefined, { extract: { fields: { name: 'h1', price: rule } } })
    expect(pages.map(({ records }) => records[0].price)).toEqual(ITEMS.map((item) => item.price))
  })

  test('goes by the override that holds, and keeps its type', async () => {
    const overrides = [
      { include: ['/none'], render: false },
      { include: ['/'], extract: { fields: { price: '.price' } } },
    ]
    const shop = await shopOf(oldPage, { extract: { fields: { name: 'h1', price: '.other' } }, overrides })
    const { suggestion } = (await shop.run(newPage)).warning
    expect([suggestion.rule, suggestion.override]).toEqual([{ css: '.pay' }, 1])
  })

  test("repairs a preset's field", async () => {
    const shop = await shopOf((item) => `${oldPage(item)}<p>SKU: 7700${item.at}</p>`, {
      extract: { preset: 'product' },
    })
    const { emptied } = await shop.run((item) => `${oldPage(item)}<i class="stamp">7700${item.at}</i>`)
    expect(emptied).toMatchObject([
      { field: 'sku', suggestion: { rule: { css: '.stamp' }, matchedPages: 5 } },
    ])
  })

  test('repairs a list and Markdown', async () => {
    const fields = { tags: { css: '.tag', all: true }, about: { css: '.about', type: 'markdown' } }
    const design =
      (tag, about) =>
      ({ name }) =>
        `<i class="${tag}">${name}s</i><i class="${tag}">Kitchen</i><div class="${about}"><h2>${name}</h2><p>Made <b>well</b>.</p></div>`
    const shop = await shopOf(design('tag', 'about'), { extract: { fields } })
    const { emptied } = await shop.run(design('chip', 'story'))
    expect(emptied.map(({ suggestion }) => suggestion?.rule)).toEqual([
      { css: '.chip', all: true },
      { css: '.story', type: 'markdown' },
    ])
  })

  test('offers nothing from pages that were erased', async () => {
    const shop = await shopOf(oldPage)
    const { job, warning } = await shop.run(newPage)
    expect(warning.suggestion.matchedPages).toBe(5)
    await service.call('DELETE', `/snapshots?host=${shop.site.host}`)
    const { warnings } = await service.get(`/jobs/${job.id}/health`)
    expect(warnings.map(({ suggestion }) => suggestion)).toEqual([undefined])
  })
})

describe('in a listing', () => {
  const fields = { sku: '.sku', name: 'h3', price: PRICE }
  const list =
    ({ tile = 'tile', sku = 'sku', price = 'price' }, order = (items) => items) =>
    (items) =>
      `<div class="all">${order(items)
        .map(
          (item) =>
            `<div class="${tile}"><h3>${item.name}</h3><i class="${sku}">${item.sku}</i><b class="${price}">$${item.price}</b></div>`,
        )
        .join('')}</div>`
  const reversed = (items) => items.toReversed()

  test.each([['sku'], [undefined]])(
    'records are found again after they have moved, with the key %s',
    async (key) => {
      const shop = await shopOf(list({}), { extract: { each: '.tile', key, fields } })
      const { suggestion } = (await shop.run(list({ price: 'pay' }, reversed))).warning
      expect(suggestion).toMatchObject({
        rule: { css: '.pay' },
        checkedPages: 1,
        checkedRecords: 5,
        matchedRecords: 5,
      })
    },
  )

  test('the key itself is repaired', async () => {
    const shop = await shopOf(list({}), { extract: { each: '.tile', key: 'sku', fields } })
    const { emptied } = await shop.run(list({ sku: 'code' }))
    expect(emptied).toMatchObject([
      { field: 'sku', suggestion: { rule: { css: '.code' }, matchedRecords: 5 } },
    ])
  })

  test('an each that matches nothing is replaced, also after the records have gone', async () => {
    const shop = await shopOf(list({}), { extract: { each: '.tile', key: 'sku', fields } })
    await shop.run(list({ tile: 'card', price: 'pay' }, reversed))
    const { emptied } = await shop.run()
    expect(emptied.map(({ suggestion }) => [suggestion?.each, suggestion?.rule.css])).toEqual([
      ['.card', '.sku'],
      ['.card', 'h3'],
      ['.card', '.pay'],
    ])
  })

  test('an element that has just the value is preferred to a pattern', async () => {
    const shop = await shopOf(list({}), {
      extract: { each: '.tile', key: 'name', fields: { name: 'h3', price: PRICE } },
    })
    const card = ({ name, price }) =>
      `<article class="card"><h2 class="t">${name}</h2><b class="pay">$${price}</b></article>`
    const { emptied } = await shop.run((items) => items.map(card).join(''))
    const { rule, doubts } = emptied.find(({ field }) => field === 'name').suggestion
    expect([rule, doubts]).toEqual([{ css: 'h2' }, []])
  })

  test('the old rule is not kept under a new each if it now reads a former price', async () => {
    const shop = await shopOf(list({}), { extract: { each: '.tile', key: 'sku', fields } })
    const design = (items) =>
      list({ tile: 'card' })(items).replace(
        '<b class="price">$49.9',
        '<s class="price">$49.9</s><b class="price">$40',
      )
    const { each, rule } = (await shop.run(design)).warning.suggestion
    const { pages } = await shop.run(undefined, {
      extract: { each, key: 'sku', fields: { ...fields, price: rule } },
    })
    expect(pages[0].records.map(({ price }) => price)).toEqual([40, 12.5, 7.25, 18, 9.95])
  })

  test('pages that keep the old each are still read', async () => {
    const [before, after] = [list({}), list({ tile: 'card', price: 'pay' })]
    const site = await service.site({
      '/a': html(before(ITEMS.slice(0, 3))),
      '/b': html(before(ITEMS.slice(3))),
    })
    const extract = { each: '.tile', key: 'sku', fields }
    const watch = watchOf(service, site.host, { urls: [site.url('/a'), site.url('/b')], extract })
    await watch.run()
    site.routes['/a'] = html(after(ITEMS.slice(0, 3)))
    await watch.run()
    const { each, rule } = (await service.get(watch.path)).warnings.find(
      ({ field }) => field === 'price',
    ).suggestion
    const { pages } = await watch.run({ extract: { ...extract, each, fields: { ...fields, price: rule } } })
    expect(pages.flatMap(({ records }) => records.map(({ price }) => price))).toEqual(
      ITEMS.map(({ price }) => price),
    )
  })

  test('a JSON list that has moved is found', async () => {
    const extract = {
      each: 'items',
      key: 'sku',
      fields: { sku: { json: 'sku' }, price: { json: 'price', type: 'number' } },
    }
    let body: object = { items: ITEMS }
    const site = await service.site({
      '/': () => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    })
    const watch = watchOf(service, site.host, { urls: [site.url()], extract })
    await watch.run()
    body = { data: { hits: ITEMS.map(({ sku, price }) => ({ sku, offer: { amount: price } })) } }
    await watch.run()
    const { warnings } = await service.get(watch.path)
    expect(warnings.at(-1).suggestion).toMatchObject({
      each: 'data.hits',
      rule: { json: 'offer.amount', type: 'number' },
    })
  })
})

describe('rules that are tried on a sample', () => {
  const sampleOf = (url: string, options = {}) => service.post('/extract/sample', { url, ...options })

  test('read what the run stored, whatever shaped it', async () => {
    const page = '<b>1,250</b><i>Käse</i><a href="more">x</a><p>ann.lee@mail.example</p><u>Ann</u>'
    let language = 'de'
    const site = await service.site({
      '/old': redirect('/new/page'),
      '/new/page': () => ({
        body: Buffer.from(page, 'latin1'),
        headers: { 'content-type': 'text/html; charset=iso-8859-1', 'content-language': language },
      }),
    })
    const url = site.url('/old')
    const fields = {
      price: { css: 'b', type: 'number' },
      name: 'i',
      link: { css: 'a', type: 'url' },
      mail: 'p',
      by: 'u',
    }
    const extract = { fields }
    const kept = { personalData: 'keep' }
    const emptied = { overrides: [{ host: site.host, redactSelectors: ['u'] }] }
    const stored = async (options) =>
      (await service.crawl({ urls: [url], extract, legalBasis: 'A test', ...options })).pages[0].records
    const tried = async (options) =>
      (await service.post('/extract', { snapshotId: (await sampleOf(url, options)).snapshot.id, extract }))
        .records

    const plain = await stored({})
    expect(plain).toMatchObject([{ price: 1.25, name: 'Käse', link: site.url('/new/more'), by: 'Ann' }])
    for (const options of [kept, emptied, { headers: { 'Accept-Language': 'de' } }]) {
      expect((await sampleOf(url, options)).snapshot).toBeNull()
      const records = await stored(options)
      expect([await tried(options), await tried({})]).toEqual([records, plain])
    }
    expect(await sampleOf(url, emptied)).toMatchObject({
      snapshot: { url: site.url('/new/page') },
      override: 0,
    })

    language = 'en'
    expect(await stored({})).toMatchObject([{ price: 1250 }])
    expect(await tried({})).toMatchObject([{ price: 1250 }])
  })

  test('read a table by its type, and nothing outside `include`', async () => {
    const site = await service.site({ '/t': typed('text/csv', '[id],cost\n7,12.5\n') })
    await service.crawl({ urls: [site.url('/t')] })
    const snapshotId = (await sampleOf(site.url('/t'))).snapshot.id
    const extract = { each: '$', fields: { cost: { json: 'cost', type: 'number' } } }
    expect((await service.post('/extract', { snapshotId, extract })).records).toEqual([{ cost: 12.5 }])
    const elsewhere = { ...extract, include: ['/other'] }
    expect(await service.post('/extract', { snapshotId, extract: elsewhere })).toMatchObject({
      records: [],
      warnings: [{ code: 'not_included' }],
    })
  })

  test('take the options for personal data with pasted HTML', async () => {
    const body = {
      html: '<p>ann.lee@mail.example</p><u>Ann</u>',
      extract: { fields: { mail: 'p', by: 'u' } },
    }
    const { records } = await service.post('/extract', {
      ...body,
      personalData: 'keep',
      redactSelectors: ['u'],
    })
    expect(records).toEqual([{ mail: 'ann.lee@mail.example', by: expect.not.stringContaining('Ann') }])
    expect((await service.send('POST', '/extract', { extract: body.extract })).status).toBe(400)
  })
})

describe('POST /extract/suggest', () => {
  test('reads a snapshot, and names the example that was removed from it', async () => {
    const site = await service.site({
      '/': html('<a class="more" href="/k">Kettle</a><p>ann.lee@mail.example</p>'),
    })
    const { snapshotId } = (await service.crawl({ urls: [site.url()] })).pages[0]
    const examples = { link: site.url('/k'), contact: 'ann.lee@mail.example' }
    expect(await service.post('/extract/suggest', { snapshotId, examples })).toEqual({
      fields: { link: { css: '.more', attr: 'href', type: 'url' } },
      values: { link: site.url('/k') },
      alternatives: { link: expect.arrayContaining([{ rule: { css: '.more', type: 'url' }, doubts: [] }]) },
      warnings: [{ field: 'contact', code: 'personal_data', message: expect.stringContaining('"contact"') }],
    })
  })

  test('takes a relative link to lead to the site of the example', async () => {
    const body = {
      html: '<img class="photo" src="/k.jpg">',
      examples: { image: 'https://hob.example/k.jpg' },
    }
    expect((await service.post('/extract/suggest', body)).values).toEqual(body.examples)
  })

  const examples = { price: 1 }
  const many = Object.fromEntries(Array.from({ length: 51 }, (_, at) => [`f${at}`, at]))
  test.each([
    [{ examples }, 400, /as html or as snapshotId/],
    [{ html: '<p>', snapshotId: 'x', examples }, 400, /not both/],
    [{ snapshotId: 'x', examples }, 404, /no snapshot with the id "x"/],
    [{ snapshotId: '019b0000-0000-7000-8000-000000000000', examples }, 404, /no snapshot/],
    [{ html: '<p>', examples: {} }, 400, /at least one/],
    [{ html: '<p>', examples: many }, 400, /at most 50/],
    [{ html: '<p>', examples: { price: ' ' } }, 400, /examples.price: it is empty/],
    [{ html: '<p>', examples: { price: null } }, 400, /examples.price/],
    [{ html: '<p>', examples: { meta: 'x' } }, 400, /reserved/],
    [{ html: '<p>', examples, locale: 'nowhere-at-all' }, 400, /^locale/],
    [{ html: '<div>'.repeat(100_000), examples }, 422, /^html cannot be read/],
  ])('refuses bad request %#', async (body, status, cause) => {
    const reply = await service.send('POST', '/extract/suggest', body)
    expect([reply.status, reply.body.detail]).toEqual([status, expect.stringMatching(cause)])
  })
})
