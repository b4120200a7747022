import { describe, expect, test } from 'vitest'
import { extractProblem } from '../../../../apps/core/reading/extract/check.ts'
import { extractFromText } from '../../../../apps/core/reading/threads/operations.ts'
import { suggestFromExamples } from '../../../../apps/core/reading/threads/suggestions.ts'

const url = 'https://shop.example/kitchen'
const itemsOf = (prices: Record<string, number>) =>
  Object.entries(prices).map(([title, price]) => {
    const slug = title.toLowerCase().replace(' ', '-')
    return { title, price, slug, cost: `€${price.toFixed(2)}`, href: `/p/${slug}` }
  })
const FIRST = itemsOf({
  'Steel pan': 12.5,
  'Copper kettle': 49.9,
  Whisk: 7.25,
  Ladle: 49.9,
  Sieve: 9.95,
  Wok: 31,
})
const NEXT = itemsOf({ Grater: 4.5, 'Bread knife': 22, Colander: 14.95, Timer: 8, Peeler: 3.2 })
const EXAMPLES = { title: 'Copper kettle', price: '49.90' }

const all = (items, draw) => items.map(draw).join('')
const framed = (body: string) =>
  `<nav><ul><li><a href="/">Home</a></li><li><a href="/sale">Sale 20</a></li></ul></nav><h1>Kitchen</h1>${body}
   <footer><ul><li><a href="/post">Postage</a> <span>€4.90</span></li></ul></footer>`
const card = ({ title, cost, href }, more = '') =>
  `<div class="card ${more}"><a href="${href}"><img src="${href}.jpg"></a><h3><a href="${href}">${title}</a></h3><p class="price">${cost}</p></div>`
const cards = (items) => all(items, (item) => card(item))
const row = ({ title, cost, href }) =>
  `<tr><td><a href="${href}">${title}</a></td><td>3</td><td>${cost}</td></tr>`
const line = ({ title, cost, href }) => `<li><a href="${href}">${title}</a> <span>${cost}</span></li>`

async function listIn(html: string, examples: any = EXAMPLES, each?: string) {
  const outcome = await suggestFromExamples({ page: { html, url }, examples, each })
  if (outcome.kind === 'failed') throw new Error(outcome.message)
  return outcome.suggestions.list
}

function read(html: string, { each, key, fields }: any) {
  const extract = { each, key, fields }
  expect(extractProblem(extract)).toBeNull()
  const outcome = extractFromText({ html, url, extract })
  return outcome.kind === 'read' ? outcome.records : []
}

const DESIGNS: Record<string, (items: typeof FIRST) => string> = {
  cards: (items) => `<div class="grid">${cards(items)}</div>`,
  'cards in rows of two': (items) =>
    all(
      [0, 2, 4],
      (at) =>
        `<div class="row">${all(items.slice(at, at + 2), (item) => `<div class="col-6">${card(item)}</div>`)}</div>`,
    ),
  'cards that are links, with generated classes': (items) =>
    `<div>${all(items, ({ title, cost, href }) => `<a class="css-1x9k2" href="${href}"><div class="css-7bq0z">${title}</div><div class="css-9fj31">${cost}</div></a>`)}</div>`,
  'table rows between a heading, a subheading and a total': (items) =>
    `<table><tr><th>Name</th><th>Left</th><th>Price</th></tr>${all(items.slice(0, 3), row)}<tr><td colspan="3">Tools</td></tr>${all(items.slice(3), row)}<tfoot><tr><td>Total</td><td>18</td><td>€160.50</td></tr></tfoot></table>`,
  'nested lists with no classes': (items) =>
    `<ul>${all([items.slice(0, 2), items.slice(2)], (group) => `<li><a href="/group">Group</a><ul>${all(group, line)}</ul></li>`)}</ul>`,
  'adverts between the items': (items) =>
    `<ul class="results">${all(items, (item, at) => line(item) + (at % 2 ? '<li><iframe src="/x"></iframe><p>Try our app</p></li>' : ''))}</ul>`,
  'an advert that is built like an item': (items) =>
    `<div>${cards(items.slice(0, 2))}${card({ title: 'A loan', cost: '€999', href: '/out' }, 'sponsored')}${cards(items.slice(2))}</div>`,
  'a featured item as the example': (items) =>
    `<div>${all(items, (item, at) => (at === 1 ? card(item, 'featured').replace('<h3>', '<b class="flag">Our pick</b><h3>') : card(item)))}</div>`,
  'a featured item above the list': ([first, ...rest]) =>
    `<section class="hero">${card(first!, 'big')}</section><div><div class="grid">${cards(rest)}</div></div>`,
  'the same cards in a side bar': (items) =>
    `<main>${cards(items)}</main><aside>${card({ title: 'Seen before', cost: '€1.00', href: '/p/seen' })}</aside>`,
  'an example that is on sale': (items) =>
    all(items, (item, at) =>
      card(at === 1 ? { ...item, cost: `<del>€60.00</del> <ins class="now">${item.cost}</ins>` } : item),
    ),
  'a sale price with a class of its own': (items) =>
    all(items, (item, at) =>
      at % 3 === 2
        ? card(item).replace('<p class="price">', '<p class="old-price">€99.00</p><p class="special">')
        : card(item),
    ),
  'a former price that has the class of the price': (items) =>
    all(items, (item, at) =>
      at % 2 === 1 ? card(item).replace('<p', '<p class="price price--old">€99.00</p><p') : card(item),
    ),
  'a promotion with a title and a link': (items) =>
    `${cards(items.slice(0, 2))}${card({ title: 'Join us', cost: '', href: '/join' }, 'promo')}${cards(items.slice(2))}`,
  'links that carry their position': (items) =>
    all(items, (item, at) => card({ ...item, href: `${item.href}?position=${at}` })),
  'a link to the maker before the own link': (items) =>
    all(
      items,
      ({ title, cost, href }, at) =>
        `<article><a class="maker" href="/m/${at}">Maker</a><a class="name" href="${href}">${title}</a><b>${cost}</b></article>`,
    ),
}

describe("one item's values give rules for all items, also on the next page", () => {
  const recordsOf = (items) =>
    items.map(({ title, price, href }) => ({ title, price, link: `https://shop.example${href}` }))

  test.each(Object.entries(DESIGNS))('%s', async (_, design) => {
    const list = await listIn(framed(design(FIRST)))
    expect(list).toMatchObject({ key: 'link', count: 6, values: recordsOf(FIRST)[1] })
    expect(read(framed(design(FIRST)), list)).toEqual(recordsOf(FIRST))
    expect(read(framed(design(NEXT)), list)).toEqual(recordsOf(NEXT))
  })

  // Without a price, nothing tells a promotion from an item.
  test.each(Object.entries(DESIGNS).filter(([name]) => !name.includes('promotion')))(
    '%s, from a title alone',
    async (_, design) => {
      const list = await listIn(framed(design(FIRST)), { title: 'Copper kettle' })
      expect(read(framed(design(NEXT)), list).map(({ title }) => title)).toEqual(
        NEXT.map(({ title }) => title),
      )
    },
  )

  const entry = ({ title, price, slug }) => ({
    image: { url: `/${slug}.jpg` },
    id: slug,
    name: title,
    offer: { amount: price },
  })
  test.each<[string, (items: typeof FIRST) => string]>([
    ['a JSON list', (items) => JSON.stringify(items.map(entry))],
    [
      'a list inside JSON',
      (items) =>
        JSON.stringify({
          total: 6,
          related: [{ name: 'Other', offer: { amount: 1 } }],
          data: { hits: items.map(entry) },
        }),
    ],
    [
      'JSON groups',
      (items) =>
        JSON.stringify({
          groups: [items.slice(0, 2), items.slice(2)].map((group) => ({ items: group.map(entry) })),
        }),
    ],
    [
      'JSON items under their names',
      (items) => JSON.stringify({ items: Object.fromEntries(items.map((item) => [item.slug, entry(item)])) }),
    ],
    [
      'CSV',
      (items) => `id,name,amount\n${all(items, ({ slug, title, price }) => `${slug},${title},${price}\n`)}`,
    ],
    [
      'XML',
      (items) =>
        `<?xml version="1.0"?><feed>${all(items, ({ slug, title, price }) => `<entry><id>${slug}</id><name>${title}</name><cost>${price}</cost></entry>`)}</feed>`,
    ],
    [
      'items with a code and no link',
      (items) =>
        all(items, ({ slug, title, cost }) => `<p data-sku="${slug}"><b>${title}</b> <i>${cost}</i></p>`),
    ],
  ])('%s', async (_, design) => {
    const list = await listIn(design(FIRST))
    expect(list).toMatchObject({ key: 'id', count: 6 })
    expect(read(design(NEXT), list)).toEqual(
      NEXT.map(({ title, price, slug }) => ({ title, price, id: slug })),
    )
  })
})

test('an item that is sold out is a record without a price', async () => {
  const html = framed(cards(FIRST).replace('<p class="price">€7.25</p>', '<p class="gone">Sold out</p>'))
  expect(read(html, await listIn(html))[2]).toMatchObject({ title: 'Whisk', price: null })
})

test('the key is the title where codes only count rows, and none where titles repeat', async () => {
  const rows = (items) =>
    `<table>${all(items, ({ title, cost }, at) => `<tr id="row-${at}"><td>${title}</td><td>${cost}</td></tr>`)}</table>`
  expect(await listIn(rows(FIRST))).toMatchObject({ key: 'title', warnings: [] })
  expect(await listIn(rows([...FIRST, { title: 'Wok', cost: '€2' }]))).toMatchObject({
    key: undefined,
    count: 7,
  })
})

test('a first cell that is the same in every row is not taken for a label', async () => {
  const log = (age: string) =>
    `<table>${all(FIRST, ({ title, href }) => `<tr><td>${age}</td><td><a href="${href}">${title}</a></td></tr>`)}</table>`
  const list = await listIn(log('today'), { title: 'Whisk' })
  expect(read(log('yesterday'), list).map(({ title }) => title)).toEqual(FIRST.map(({ title }) => title))
})

test("an item's rule may have the words of the list's heading", async () => {
  const item = ({ title, href }) =>
    `<li><a href="/by">Staff</a> <a class="latest-posts-title" href="${href}">${title}</a></li>`
  const list = await listIn(`<h1>Latest posts</h1><ul>${all(FIRST, item)}</ul>`, { title: 'Whisk' })
  expect(list).toMatchObject({ fields: { title: { css: '.latest-posts-title' } }, warnings: [] })
})

test('a known list gets a further field', async () => {
  const html = framed(DESIGNS.cards!(FIRST))
  expect(await listIn(html, { price: 7.25 }, '.grid > div')).toMatchObject({
    each: '.grid > div',
    fields: { price: { css: '.price', type: 'number' } },
  })
})

test.each([
  ['a product beside related ones', EXAMPLES],
  ['its price alone', { price: 49.9 }],
  ['a row of its details', { weight: '1.2 kg' }],
  ['values of two items', { title: 'Grater', price: 22 }],
])('no list is made of %s', async (_, examples) => {
  const html = `<div class="card"><h1>Copper kettle</h1><p class="price">€49.90</p></div>
    <table><tr><th>Weight</th><td>1.2 kg</td></tr><tr><th>Height</th><td>20 cm</td></tr></table><div>${cards(NEXT)}</div>`
  expect(await listIn(html, examples)).toBeUndefined()
})
