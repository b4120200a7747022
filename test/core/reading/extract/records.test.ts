import { describe, expect, test } from 'vitest'
import { block, field, fromHtml, fromJson } from './pages.ts'

describe('HTML', () => {
  test('what is not found is null, or an empty list', () => {
    const fields = {
      a: 'h1',
      b: { css: 'p', attr: 'constructor' },
      c: { css: 'i', all: true },
      d: { json: 'x' },
      e: 'p',
    }
    expect(fromHtml('<p> </p>', { fields })).toEqual([{ a: null, b: null, c: [], d: null, e: null }])
  })

  test("or shares the rule's other keys, and is tried when a match has no value", () => {
    expect(
      field('<b>Ask</b><i>4,50 €</i>', { css: 'b', type: 'number', or: { meta: 'price', or: 'i' } }),
    ).toBe(4.5)
    expect(
      field('<img src="/a"><img src="/b">', { css: 'video', attr: 'src', all: true, or: 'img' }),
    ).toEqual(['/a', '/b'])
    expect(field('<b>late</b>', { css: 'time', attr: 'datetime', or: { css: 'b', attr: '' } })).toBe('late')
  })

  test('meta is by name or property, in any case', () => {
    const html =
      '<meta NAME="Description" content=" A  kettle "><meta property="og:image" content="/1"><meta property="og:image" content="/2">'
    expect(field(html, { meta: 'description' })).toBe('A kettle')
    expect(field(html, { meta: 'og:image', all: true })).toEqual(['/1', '/2'])
    expect(field(html, 'meta[name]')).toBe('A kettle')
  })

  test('each gives a record per match, and the match itself can be read', () => {
    const html =
      '<meta name="shop" content="S"><a data-id="1" href="x">One <b>2</b></a><a data-id="2">Two</a>'
    const fields = {
      id: { attr: 'data-id' },
      all: ':scope',
      n: { css: 'b', type: 'number' },
      shop: { meta: 'shop' },
    }
    expect(fromHtml(html, { each: 'a', fields })).toEqual([
      { id: '1', all: 'One 2', n: 2, shop: 'S' },
      { id: '2', all: 'Two', n: null, shop: 'S' },
    ])
    expect(fromHtml(html, { each: 'li', fields })).toEqual([])
    expect(fromHtml(html, { each: '$', fields: { a: { json: 'a' } } })).toEqual([])
  })

  test.each([
    ['<a href=" ../mug?a=%7e&b ">x</a>', 'https://shop.example/mug?a=%7e&b'],
    ['<p><img src="//cdn.example/k.png"></p>', 'https://cdn.example/k.png'],
    ['<p>https://other.example</p>', 'https://other.example/'],
    ['<p>Just words</p>', null],
    ['<a href="javascript:go()">x</a>', null],
    ['<a href="http://[">x</a>', null],
  ])('the url of %s is %s', (html, expected) =>
    expect(field(html, { css: 'body > *', type: 'url' })).toBe(expected),
  )

  test("a date is taken from a time element's datetime", () => {
    expect(field('<time datetime="2025-03-04">Yesterday</time>', { css: 'time', type: 'date' })).toBe(
      '2025-03-04',
    )
  })

  test("preset fields come first, and a job's own field overrides one in place", () => {
    const [record] = fromHtml(`${block({ '@type': 'Product', name: 'A' })}<b>B</b>`, {
      preset: 'product',
      fields: { extra: 'b', name: 'b' },
    })
    expect(Object.keys(record)).toEqual([
      'name',
      'price',
      'currency',
      'sku',
      'gtin',
      'brand',
      'availability',
      'extra',
    ])
    expect(record.name).toBe('B')
  })

  test('a deep tree is read by every type', () => {
    const html = `<main>${'<div>'.repeat(1500)}$7 on 2025-03-04`
    const fields = Object.fromEntries(
      ['number', 'date', 'markdown'].map((type) => [type, { css: 'main', type }]),
    )
    expect(fromHtml(html, { fields, preset: 'product' })[0]).toMatchObject({
      number: 7,
      date: '2025-03-04',
      markdown: '$7 on 2025-03-04',
    })
  })
})

describe('Markdown', () => {
  const markdown = (html) => field(`<main>${html}</main>`, { css: 'main', type: 'markdown' })

  test('keeps structure and makes links absolute', () => {
    const html =
      '<h2>Care</h2><p><b>Rinse</b> <a href="/help">first</a>.<script>x()</script><i hidden>no</i></p><ul><li>One<li>Two</ul><ol start=3><li>Three</ol>'
    expect(markdown(html)).toBe(
      '## Care\n\n**Rinse** [first](https://shop.example/help).\n\n- One\n- Two\n\n3. Three',
    )
  })

  test('writes tables and code', () => {
    expect(markdown('<table><tr><th>A<th>B<tr><td>1|2<td></table>')).toBe(
      '| A | B |\n| --- | --- |\n| 1\\|2 |  |',
    )
    expect(markdown('<pre><code class="language-sh">a\n  b</code></pre>')).toBe('```sh\na\n  b\n```')
  })

  test('text stays text', () => {
    expect(markdown('&lt;img src=x&gt; <a href="javascript:go()">go</a>')).toBe('\\<img src=x> go')
  })
})

describe('JSON', () => {
  const shop = {
    data: {
      items: [
        { id: 1, tags: ['a', 'b'], offers: [{ price: '2.375' }, { price: 4 }] },
        null,
        { id: 2, live: false },
      ],
    },
    'a.b': 0,
  }

  test.each([
    [{ json: 'data.items.id' }, '1'],
    [{ json: 'data.items.2.live' }, 'false'],
    [{ json: '$.data.items[-1].id', type: 'number' }, 2],
    [{ json: 'data.items[*].offers.price', type: 'number', all: true }, [2.375, 4]],
    [{ json: 'data.items.tags', all: true }, ['a', 'b']],
    [{ json: '["a.b"]', type: 'number' }, 0],
    [{ json: 'data' }, null],
    [{ json: 'data.items.length' }, null],
    [{ json: 'constructor.name' }, null],
    ['h1', null],
  ])('%j gives %j', (rule, expected) => {
    expect(fromJson(shop, { fields: { value: rule }, locale: 'de' })).toEqual([{ value: expected }])
  })

  test('each takes a list, lists on the way, or the root', () => {
    expect(fromJson(shop, { each: 'data.items', fields: { id: { json: 'id' } } })).toEqual([
      { id: '1' },
      { id: '2' },
    ])
    expect(fromJson(shop, { each: 'data.items.tags', fields: { tag: { json: '$' } } })).toEqual([
      { tag: 'a' },
      { tag: 'b' },
    ])
    expect(
      fromJson(
        [
          [1, 2],
          [3, 4],
        ],
        { each: '$', fields: { n: { json: '1' } } },
      ),
    ).toEqual([{ n: '2' }, { n: '4' }])
  })

  test('a JSON-LD response answers schema rules', () => {
    expect(fromJson({ '@type': 'Product', sku: 7 }, { fields: { sku: { schema: 'Product.sku' } } })).toEqual([
      { sku: '7' },
    ])
  })

  test('deep lists, NUL and lone surrogates do no harm', () => {
    const deep = JSON.parse(`${'['.repeat(50_000)}{"a":"x\\u0000\\ud800"}${']'.repeat(50_000)}`)
    expect(fromJson(deep, { fields: { a: { json: 'a' } } })).toEqual([{ a: 'x\ufffd' }])
  })
})
