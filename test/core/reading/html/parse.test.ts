import { expect, test } from 'vitest'
import { elementsNamed, parseHtml, TooComplex } from '../../../../apps/core/reading/html/parse.ts'
import { selectAll, selectOne, selectorProblem } from '../../../../apps/core/reading/html/select.ts'
import { visibleText } from '../../../../apps/core/reading/html/text.ts'

const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('')
const texts = (selector, root) => selectAll(selector, root).map(visibleText)

test('recovers from errors as a browser does', () => {
  const document = parseHtml('<b>1<p>2</b>3</p><table><i>stray</i><tr><td>4</table>')
  expect(texts('body > b, p > b', document)).toEqual(['1', '2'])
  expect(texts('i + table > tbody > tr > td', document)).toEqual(['4'])
})

test('elementsNamed gives document order, without what is in templates', () => {
  const document = parseHtml('<a id=1></a><template><a id=2></a></template><div><a id=3></a></div>')
  expect(elementsNamed(document, 'a').map((a) => a.attribs.id)).toEqual(['1', '3'])
})

test.each([
  ['nested blocks', '<div>'.repeat(50_000)],
  ['nested tables', '<table><tr><td>'.repeat(20_000)],
  ['nested SVG', `<svg>${'<g>'.repeat(50_000)}`],
  ['nested templates', '<template>'.repeat(50_000)],
  ['stray end tags deep down', '<span>'.repeat(2900) + '</q>'.repeat(200_000)],
  ['formatting to reopen', `<p>${numbered(900, (at) => `<b id=${at}>`)}${'<p>x'.repeat(20_000)}`],
  ['content moved out of a table', `<table>${'<br>'.repeat(200_000)}`],
])('refuses too many %s', (_, html) => {
  expect(() => parseHtml(html)).toThrow(TooComplex)
})

test('selects and reads just under the nesting limit', () => {
  const document = parseHtml(`<main>${'<div>'.repeat(2990)}<h1>Deep</h1>`)
  for (const selector of [
    'main div h1',
    'main:has(h1)',
    'main:contains(Deep)',
    'div:has(> h1)',
    'h1:first',
  ]) {
    expect(visibleText(selectOne(selector, document))).toBe('Deep')
  }
})

const list = parseHtml(`<ul id="1st"><li class="md:flex"><b>a</b><p><b>b</b></p><li><b>c</b></ul>
  <dl><dt>Size<dd>L<dt>Colour<dd>Red</dl>`)

test.each([
  ['#\\31 st > li.md\\:flex > b', ['a']],
  ['html body UL li:nth-child(2)', ['c']],
  [':root dt:contains("Colour") + dd', ['Red']],
  ['dd, p', ['b', 'L', 'Red']],
  ['dt:has(+ dd:contains(L)), li:has(> p) > b', ['a', 'Size']],
  ['b:eq(1)', ['b']],
  ['b:last', ['c']],
])('selects %s', (selector, expected) => {
  expect(selectorProblem(selector)).toBeNull()
  expect(texts(selector, list)).toEqual(expected)
})

test('selects inside an element, with one compiled selector for many scopes', () => {
  const items = selectAll('li', list)
  expect(items.map((item) => texts('> b', item))).toEqual([['a'], ['c']])
  expect(items.map((item) => texts(':scope b', item))).toEqual([['a', 'b'], ['c']])
  expect(items.map((item) => texts('ul > li > b', item))).toEqual([['a'], ['c']])
  expect(items.map((item) => selectOne('li', item))).toEqual([null, null])
  expect(selectAll('dt', list).map((term) => texts('+ dd', term))).toEqual([['L'], ['Red']])
})

test.each([
  ['', /empty/],
  ['//div[@id="a"]', /XPath/],
  ['h1::text', /::text/],
  ['div >', /combinator/],
  ['a[href', /./],
  ['p:nope', /nope/],
])('says what is wrong with the selector %j', (selector, problem) => {
  expect(selectorProblem(selector)).toMatch(problem)
})

test.each([
  ['<p>12</p><p>34<br>5<b>6</b></p>7', '12 34 56 7'],
  ['<table><tr><td>1<td>2</table>', '1 2'],
  ['a<script>x</script><style>y</style><template>z</template><noscript>w</noscript>b', 'ab'],
  ['a <i hidden>x</i><i style="color:red; DISPLAY: none">y</i><svg><title>icon</title></svg>b', 'a b'],
  ['\n 1&nbsp;299&#8239;€\t co&shy;op ', '1 299 € coop'],
])('reads %j as a reader sees it', (html, expected) => {
  expect(visibleText(selectOne('div', parseHtml(`<div>${html}</div>after`)))).toBe(expected)
})

test('a tag with endless attributes keeps the first, and the page is read', () => {
  const document = parseHtml(`<p id=a ${numbered(50_000, (at) => `a${at} `)}><h1>Tides</h1>`)
  expect(Object.keys(selectOne('#a', document).attribs)).toHaveLength(1000)
  expect(selectOne('h1', document)).not.toBeNull()
})
