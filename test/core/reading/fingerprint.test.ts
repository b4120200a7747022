import fc from 'fast-check'
import { expect, test } from 'vitest'
import { read } from './pages.ts'

const fingerprint = (body, type = 'text/html') => read(body, {}, { 'content-type': type }).reading.fingerprint
const VALUES = ['9f86d081884c7d659a2feaa0c55ad015', '60303ae22b998861bce3b28f33eec1be']
const TEXT = '<h1>Notices</h1><p>The hall is open.</p>'
const LONG = `<p>${'The hall is open. '.repeat(40)}</p>`

/** Whether the fingerprint depends on what stands in place of `@@`. */
function differs(template, type) {
  const [one, other] = VALUES.map((value) => fingerprint(template.replaceAll('@@', value), type))
  return one !== other
}

test.each([
  '<!-- @@ -->',
  '<script nonce="@@">var settings = {"id": "@@"}</script><style>.a@@{}</style>',
  '<meta name="request-id" content="@@"><link rel=stylesheet href="/@@.css">',
  '<form action="/s?x=@@"><input type=hidden name=state value=@@></form>',
  '<div class="c@@" id="i@@" data-x="@@"></div><p hidden>@@</p>',
  '<a href="/a;jsessionid=@@">a</a><a href="/b?sid=@@&page=2">b</a>',
  '<a href="/a?utm_campaign=@@&_wpnonce=@@&request_id=@@#@@">a</a>',
  '<a href="/a.pdf?v=@@">a</a><a href="/get?id=4&Expires=1&Signature=@@&Policy=@@">b</a>',
  '<img src="//@@.cdn.example/a.png?x=@@"><img src="/@@.gif" width=1 height=1><img src="/captcha/@@">',
  '<iframe src="/@@" style="display:none"></iframe>',
  '<script type="application/ld+json">{"name": "Hall", "dateModified": "@@"}</script>',
  '<div id="root"></div><script>window.state = {"price": 4, "csrfToken": "@@", "requestId": "@@"}</script>',
])('no change: %s', (markup) => {
  expect(differs(TEXT + markup)).toBe(false)
})

test.each([
  '<title>@@</title>',
  `${TEXT}<p>@@</p>`,
  `${TEXT}<a href="/files/@@.pdf">Agenda</a>`,
  `${TEXT}<a href="/download?doc=@@">Agenda</a>`,
  `${TEXT}<a href="/watch?v=@@">Meeting</a>`,
  `${TEXT}<a href="/get?id=@@&sig=1">Agenda</a>`,
  `${TEXT}<a href="/get?report=@@&sig=1">Agenda</a>`,
  `${TEXT}<img src="/blank.gif" data-src="/@@.png">`,
  `${TEXT}<iframe src="/@@.pdf"></iframe>`,
  `${TEXT}<button aria-controls=more>More</button><div id=more hidden>@@</div>`,
  '<body style="display:none"><p>@@</p>',
  '<div style="visibility:hidden"><p>@@</p></div>',
  `${TEXT}<script type="application/ld+json">{"name": "@@"}</script>`,
  `${LONG}<script type="application/ld+json">{"offers": {"price": "@@"}}</script>`,
  '<nav>Home</nav><div id="app">Loading…</div><script type="application/json">{"stock": "@@"}</script>',
  `${TEXT}<div id="root"></div><script>window.state = {stock: '@@'}</script>`,
  `<div id="app" data-page='{"stock": "@@"}'></div>`,
])('a change: %s', (markup) => {
  expect(differs(markup)).toBe(true)
})

test.each([
  ['<p>1 23</p>', '<p>12 3</p>'],
  ['<table><tr><td>x<td></table>', '<table><tr><td><td>x</table>'],
  ['<button>Book</button>', '<button disabled>Book</button>'],
  ['<p>£40</p>', '<p><del>£40</del></p>'],
])('%s is not %s', (one, other) => {
  expect(fingerprint(one)).not.toBe(fingerprint(other))
})

test('XML ignores comments and JSON white space, but not inside data', () => {
  expect(differs('<?xml version="1.0"?><a>1<!-- @@ --></a>', 'application/xml')).toBe(false)
  expect(differs('<?xml version="1.0"?><a><![CDATA[<!-- @@ -->]]></a>', 'application/xml')).toBe(true)
  expect(differs('{"token": "@@"}', 'application/json')).toBe(true)
  const json = (text) => fingerprint(text, 'application/json')
  expect(json('{ "a": [1,\n 2] }')).toBe(json('{"a":[1,2]}'))
  expect(json('{"a":"\\" b"}')).not.toBe(json('{"a":"\\"b"}'))
})

test.each(['text/html', 'application/xml', 'application/json', 'text/plain', 'application/pdf'])(
  'a fingerprint of %s names its algorithm',
  (type) => expect(fingerprint('[1]', type)).toMatch(/^2:[\da-f]{64}$/),
)

test('layout and noise never change a fingerprint, and a word always does', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,8}$/), { minLength: 1, maxLength: 10 })
  const noise = fc.constantFrom(
    '\n  ',
    '<!-- a -->',
    '<script>go(1)</script>',
    '<input type=hidden value=1>',
    '<div></div>',
  )
  fc.assert(
    fc.property(words, noise, (all, between) => {
      const page = (some, gap) => some.map((word) => `<p>${word}</p>`).join(gap)
      expect(fingerprint(page(all, between))).toBe(fingerprint(page(all, '')))
      expect(fingerprint(page([...all, 'more'], between))).not.toBe(fingerprint(page(all, between)))
    }),
    { seed: 1, numRuns: 100 },
  )
})
