import { expect, test } from 'vitest'
import { read } from './pages.ts'

const SITE = 'https://shop.example'
const HTML = 'text/html'
const XML = 'application/xml'
const JSON_TYPE = 'application/json'

const reading = (type, body, follow, rules = {}, headers = {}) =>
  read(body, { follow, ...rules }, { 'content-type': type, ...headers }).reading
const paths = ({ links }) => links.map((url) => url.replace(SITE, ''))

const RSS = `<?xml version="1.0"?><rss xmlns:atom="urn:atom"><channel><link>${SITE}/</link>
  <atom:link rel="next" href="/feed?p=2"/>
  <item><title>Cook</title><link><![CDATA[ ${SITE}/a ]]></link><enclosure url="/a.pdf"/></item>
  <item><title>Clerk</title><guid>${SITE}/b</guid></item></channel></rss>`
const ATOM = `<?xml version="1.0"?><feed xml:base="/blog/"><link rel="self" href="/feed"/>
  <entry><link rel="edit" href="edit"/><link href="a"/></entry></feed>`
const JSON_FEED = '{"version":"https://jsonfeed.org/version/1.1","next_url":"/2","items":[{"url":"/a"}]}'

test.each([
  [
    JSON_TYPE,
    '{"jobs":[{"url":"/a"},{"url":null},{"url":""},{"url":["/b.pdf",7]}]}',
    [{ json: 'jobs.url' }],
    ['/a', '/b.pdf'],
  ],
  [JSON_TYPE, '["/a"]', ['a', { json: '$' }], ['/a']],
  [JSON_TYPE, JSON_FEED, true, ['/a', '/2']],
  [JSON_TYPE, '{"url":"/a", "cut', true, []],
  [
    'text/csv',
    'Id,Doc.\n1,/a\n2,N/A\n3,see above\n4,a b.pdf\n',
    [{ json: 'Doc.' }],
    ['/a', '/list/a%20b.pdf'],
  ],
  [XML, RSS, true, ['/feed?p=2', '/a', '/b']],
  [XML, RSS, ['item link'], ['/a']],
  [XML, RSS, ['item'], ['/a', '/b']],
  [XML, RSS, ['enclosure'], ['/a.pdf']],
  [XML, `<?xml version="1.0"?><rss><item><link>${SITE}/a?b&c</link></item></rss>`, ['item link'], ['/a?b&c']],
  [XML, ATOM, true, ['/blog/a']],
  [XML, `<?xml version="1.0"?><urlset><url><loc>${SITE}/a</loc></url></urlset>`, true, []],
  [HTML, '<p data-href="/a"><a href="/b"></a></p><p></p>', [{ css: 'p', attr: 'data-href' }], ['/a']],
  [HTML, '<script>{"next":"/a"}</script>', [{ css: 'script', json: 'next' }], ['/a']],
  [HTML, '<p>/a</p>', ['p', { json: 'url' }], []],
  [HTML, '<iframe src="/a"></iframe>', true, ['/a']],
  [HTML, '<iframe src="/a"></iframe><iframe src=""></iframe>', ['iframe'], ['/a']],
])('%s %s with %j', (type, body, follow, expected) => {
  expect(paths(reading(type, body, follow))).toEqual(expected)
})

test('only "true" follows the Link header', () => {
  const headers = { link: '</1>; rel="prev", </3.csv>; rel="next"' }
  expect(paths(reading(JSON_TYPE, '[]', true, {}, headers))).toEqual(['/3.csv'])
  expect(paths(reading(JSON_TYPE, '[]', [{ json: 'url' }], {}, headers))).toEqual([])
})

const city = { city: 'i' }

test.each([
  [
    HTML,
    '<li><a href=/a></a><i>Lugo</i><li><a href=/a></a><i>Vigo</i>',
    { each: 'li', css: 'a', carry: city },
  ],
  [HTML, '<a href=/a><i>Lugo</i></a>', { each: 'a', css: 'a[href]', carry: city }],
  [HTML, '<a href=/a><i>Lugo</i></a>', { each: 'a', carry: city }],
  [
    HTML,
    '<div><i>Menu</i><div><a href=/a></a><i>Lugo</i></div></div>',
    { each: 'div', css: 'a', carry: city },
  ],
  [HTML, '<i>Lugo</i><a href=/a></a>', { css: 'a', carry: city }],
  [
    XML,
    '<?xml version="1.0"?><rss><item><i>Lugo</i><link>/a</link></item></rss>',
    { each: 'item', css: 'link', carry: city },
  ],
  [
    JSON_TYPE,
    '{"towns":[{"name":"Lugo","jobs":[{"url":"/a"}]}]}',
    { each: 'towns.jobs', json: 'url', carry: { city: { json: 'name', from: 'parent' } } },
  ],
])('%s %s carries a field', (type, body, rule) => {
  expect(reading(type, body, ['a', rule]).carried).toEqual({ [`${SITE}/a`]: { city: 'Lugo' } })
})

test('a page whose links carry too much fails', () => {
  const links = Array.from({ length: 300 }, (_, index) => `<a href=/${index}></a>`).join('')
  const body = `<i>${'x'.repeat(100_000)}</i>${links}`
  expect(() => reading(HTML, body, [{ css: 'a', carry: city }])).toThrow(/too_complex.*Carry fewer/)
})

test.each([
  [HTML, (row, rest) => `<table><tr><td>${row}<td><a href=/a>View</a><tr><td>${rest}</table>`, true],
  [HTML, (row, rest) => `<li><p>${row}<a href=/a>View</a></p>${rest}</li>`, [{ each: 'p', css: 'a' }]],
  [HTML, (row, rest) => `<a href=/a>${row}</a>${rest}`, ['a']],
  [JSON_TYPE, (row, rest) => JSON.stringify([{ row, url: '/a' }, { rest }]), [{ json: 'url' }]],
])('a label changes with its row alone (%#)', (type, bodyOf, follow) => {
  const label = (row, rest) =>
    reading(type, bodyOf(row, rest), follow, { labelsLinks: true }).labels[`${SITE}/a`]
  expect(label('A', 'x')).toHaveLength(8)
  expect(label('A', 'y')).toBe(label('A', 'x'))
  expect(label('B', 'x')).not.toBe(label('A', 'x'))
})

test('nofollow leaves no links, carried fields or labels', () => {
  const follow = [{ json: 'url', carry: { url: { json: 'url' } } }]
  const found = reading(
    JSON_TYPE,
    '{"url":"/a"}',
    follow,
    { labelsLinks: true },
    { 'x-robots-tag': 'nofollow' },
  )
  expect([found.isNofollow, found.links, found.carried, found.labels]).toEqual([
    true,
    [],
    undefined,
    undefined,
  ])
})
