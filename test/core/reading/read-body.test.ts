import { expect, test } from 'vitest'
import { readPage, rereadPage, surveyPage } from '../../../apps/core/reading/threads/operations.ts'
import { page, read, RULES } from './pages.ts'

const paths = (...given) => read(...given).reading.links.map((url) => url.replace('https://shop.example', ''))
const signals = (...given) => read(...given).reading.signals

test('follows anchors, areas and rel=next in order, once each, against <base>', () => {
  const html = `<base target=_top><base href="/kb/"><link rel=stylesheet href=s><link rel="Next" href=2>
    <a href="http://[">x</a><a href="a#one">x</a><a href="a?utm_medium=m">x</a><area href="../b/"><a name=top>`
  expect(paths(html)).toEqual(['/kb/2', '/kb/a', '/b/'])
  expect(paths(html, { follow: false })).toEqual([])
  expect(paths('<base href="javascript:;"><a href=a>x</a>')).toEqual(['/list/a'])
})

test('leaves assets and documents unless they are asked for', () => {
  const html = '<p><a href=/a.PDF?v=1 class=file>x</a><a href=/b.jpg>x</a><a href="/c?f=d.pdf">x</a>'
  expect(paths(html)).toEqual(['/c?f=d.pdf'])
  expect(paths(html, { follow: ['p'] })).toEqual(['/c?f=d.pdf'])
  expect(paths(html, { follow: ['a.file'] })).toEqual(['/a.PDF?v=1'])
  expect(paths(html, { include: ['/*.jpg$'] })).toEqual(['/b.jpg', '/c?f=d.pdf'])
})

test('a selector may match a link, a container of links or something in a link', () => {
  const html =
    '<link rel=alternate href=/es><ul><li><a href=/1>x</a></ul><a href=/2><h2>x</h2></a><a href=/3>x</a>'
  expect(paths(html, { follow: ['h2', 'ul', 'link[rel=alternate]'] })).toEqual(['/es', '/1', '/2'])
})

test('drops the links that redaction changed', () => {
  const html = `<a href="/u?mail=a%40b.example">x</a><a href="/cdn-cgi/l/email-protection#a1b2c3d4e5f6">x</a>
    <a href="https://wa.me/34612345678">x</a><a href="/ok">x</a>`
  expect(paths(html)).toEqual(['/ok'])
})

test.each([
  ['<meta name=ROBOTS content="index,NoFollow">', '', false],
  ['<meta name=treadlight content=none>', '', false],
  ['<meta name=otherbot content=nofollow>', '', true],
  ['<meta name=robots content="max-image-preview: none">', '', true],
  ['', 'noarchive, nofollow', false],
  ['', 'otherbot: noindex, nofollow', true],
  ['', 'otherbot: noindex, Treadlight: nofollow', false],
  ['', 'treadlight-news: nofollow', true],
  ['', 'unavailable_after: Friday, 25 Jun 2027 15:00:00 GMT, nofollow', false],
])('with %j and X-Robots-Tag %j, following is %s', (meta, header, follows) => {
  expect(paths(`${meta}<a href=/a>x</a>`, {}, { 'x-robots-tag': header })).toEqual(follows ? ['/a'] : [])
})

test('reports what a page says about its use', () => {
  const none = { noindex: false, noarchive: false, tdmReservation: null, signInForm: false, paywalled: false }
  const paid =
    '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>'
  expect(signals('<p>x')).toEqual(none)
  expect(signals('<meta name=robots content=none>')).toEqual({ ...none, noindex: true })
  expect(signals('%PDF-1.4', {}, { 'x-robots-tag': 'noarchive' })).toEqual({ ...none, noarchive: true })
  expect(signals('<meta name=tdm-reservation content=1>').tdmReservation).toBe(true)
  expect(signals('<meta name=tdm-reservation content=0>').tdmReservation).toBe(false)
  expect(signals(paid).paywalled).toBe(true)
})

test('a sign-in form counts only where it is what the page is for', () => {
  const form = '<form><input name=user><input type=Password><button>Sign in</button></form>'
  const prose = 'Words about a kettle. '.repeat(50)
  expect(signals(`<nav>${prose}</nav>${form}<footer>${prose}</footer>`).signInForm).toBe(true)
  expect(signals(`<p>${prose}</p>${form}`).signInForm).toBe(false)
  expect(signals(`<header>${form}</header><h1>Kettle</h1>`).signInForm).toBe(false)
})

test('a sign-in form is known by its heading or its URL, and a short page by its subject', () => {
  const form = '<form><input name=user><input type=password></form>'
  const menu = `<div>${'Kettles and pans. '.repeat(60)}</div>`
  const at = (path, html) =>
    readPage({ ...page(html), url: `https://shop.example${path}` }, RULES, {}).reading.signals.signInForm
  expect(at('/account/login?next=1', menu + form)).toBe(true)
  expect(at('/gate', `<title>Sign in | Shop</title>${menu}${form}`)).toBe(true)
  expect(at('/gate', `<h1>Members only</h1>${form}`)).toBe(true)
  expect(at('/users/sign_in', '<h1>Log in to Shop</h1><form><input type=email></form>')).toBe(true)
  expect(at('/help/login', '<h1>Trouble with your account</h1><form><input name=q></form>')).toBe(false)
  expect(at('/notice/17', `<div>${form}</div><h1>Notice 17</h1><p>The council meets on Monday.`)).toBe(false)
  expect(at('/kettle', `<h1>Kettle</h1><p>19,99 €</p><div>${form}</div>`)).toBe(false)
})

test('follows the links in <noscript>', () => {
  const html = '<a href=/1>x</a><noscript><a class=next href="?page=2&amp;n=9">More</a></noscript>'
  expect(paths(html)).toEqual(['/1', '/list/one?page=2&n=9'])
  expect(paths(html, { follow: ['a.next'] })).toEqual(['/list/one?page=2&n=9'])
})

test("a link's query is in the page's charset, also once redaction has made the page UTF-8", async () => {
  const html = '<meta charset=iso-8859-1><a href="/bü?q=Müller&amp;c=&euro;&#x4e2d;">x</a>'
  const links = ['https://shop.example/b%C3%BC?q=M%FCller&c=%80%26%2320013%3B']
  expect(read(Buffer.from(html, 'latin1')).reading.links).toEqual(links)
  const { reading, facts, packed } = read(Buffer.from(`${html} desk@shop.example`, 'latin1'))
  expect([facts.charset, reading.links]).toEqual(['utf-8', links])
  expect((await rereadPage({ ...facts, url: page('').url, packed }, RULES)).reading.links).toEqual(links)
})

test.each(['application/xhtml+xml', 'text/html'])(
  'XHTML sent as %s loses nothing to an empty element',
  (type) => {
    const xhtml = `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js" />
    <script>write("<script/>")</script></head><body><textarea/><h1>A<br/>B</h1><a href="/n">n</a></body></html>`
    const { reading, facts } = read(xhtml, { extract: { fields: { name: 'h1' } } }, { 'content-type': type })
    expect(reading).toMatchObject({ records: [{ name: 'A B' }], links: ['https://shop.example/n'] })
    expect(facts.size).toBe(xhtml.length)
  },
)

test('a long integer in JSON keeps its digits', () => {
  const fields = { id: { json: 'id' }, note: { json: 'note' }, rate: { json: 'rate', type: 'number' } }
  const json = '{"id":9007199254740993123,"note":"no. 9007199254740993123","rate":0.12345678901234566}'
  expect(read(json, { extract: { fields } }).reading.records).toEqual([
    { id: '9007199254740993123', note: 'no. 9007199254740993123', rate: 0.12345678901234566 },
  ])
})

test('a part of a page is a bad response, and so is JSON that breaks off', () => {
  const rules = { ...RULES, extract: { fields: { price: { json: 'price' } } } }
  const code = (body, headers, status) =>
    readPage(page(body, { 'content-type': 'application/json', ...headers }, status), rules, {}).code
  expect(code('{"name":"Kettle","pri')).toBe('bad_response')
  expect(code('[{"price":5}')).toBe('bad_response')
  expect(code('{"price":5}\nServed in 0.2 s')).toBeUndefined()
  expect(code('show({price: 5,});')).toBeUndefined()
  expect(code('{}', { 'content-range': 'bytes 0-1/900' }, 206)).toBe('bad_response')
  expect(code('{}', { 'content-range': 'bytes 0-1/2' }, 206)).toBeUndefined()
})

test('extract.include decides between records and a fingerprint', () => {
  const reading = (include) => read('<h1>A</h1>', { extract: { include, fields: { name: 'h1' } } }).reading
  expect(reading(['/list/'])).toMatchObject({ records: [{ name: 'A' }], fingerprint: null })
  expect(reading(['/item/'])).toMatchObject({
    records: null,
    fingerprint: expect.stringMatching(/^2:\w{64}$/),
  })
})

test('records hold nothing that Postgres refuses', () => {
  const rules = { extract: { fields: { name: { json: 'name' }, tags: { json: 'tags', all: true } } } }
  const { records } = read(String.raw`{"name":"a\u0000b","tags":["c\ud800"]}`, rules).reading
  expect(records).toEqual([{ name: 'ab', tags: ['c\ufffd'] }])
})

test('keeps only the headers that affect reading and rights', () => {
  const headers = { 'set-cookie': 'id=1', server: 'x', etag: '"1"', link: '<mailto:a@b.example>; rel=author' }
  expect(read('<p>x', {}, headers).facts.headers).toEqual({
    'content-type': 'text/html',
    etag: '"1"',
    link: '<mailto:[redacted-email]>; rel=author',
  })
})

test('surveys what a page advertises', () => {
  const html = `<link rel=alternate type=application/atom+xml href=/news><link rel=sitemap href=/map.xml>
    <script type="application/ld+json">{"@type":"Product","name":"Kettle"}</script><p>desk@shop.example
    <a href=/sale>AGB</a><a href=/use>Nutzungsbedingungen</a><a href=/dev>API</a><a href=/rapid>Rapid</a>`
  const link = '</spec.json>; rel="service-desc", </s.css>; rel=preload'
  expect(surveyPage(page(html, { link }), 'Treadlight').survey).toMatchObject({
    feeds: ['https://shop.example/news'],
    apis: ['https://shop.example/spec.json', 'https://shop.example/dev'],
    sitemaps: ['https://shop.example/map.xml'],
    termsUrl: 'https://shop.example/use',
    structuredData: ['Product'],
    personalData: { emails: 1, phones: 0 },
    needsScripts: false,
  })
  const shell = surveyPage(page('<div id=app></div><script src=/app.js></script>'), 'Treadlight')
  expect(shell.survey).toMatchObject({ needsScripts: true, termsUrl: null })
})
