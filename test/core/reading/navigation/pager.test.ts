import fc from 'fast-check'
import { expect, test } from 'vitest'
import { totalIn } from '../../../../apps/core/reading/navigation/total.ts'
import { pagerOf } from './pages.ts'

const link = (path: string) => ({ kind: 'link', url: `https://court.example${path}` })
const NONE = { kind: 'none' }
const unusable = (words: string) => ({ kind: 'unusable', message: expect.stringContaining(words) })
const posted = (body: string) => ({
  kind: 'form',
  target: expect.objectContaining({ post: expect.objectContaining({ body }) }),
})

test.each([
  [
    '<p>',
    { link: '</1>; rel="prev"; title="a <b>; rel=next", </2?a=1,2>; rel="last NEXT"' },
    link('/2?a=1,2'),
  ],
  ['<link rel=next href="?p=2&utm_source=x&_ga=1#list">', {}, link('/cases/list?p=2&utm_source=x&_ga=1')],
  ['<base href=/b/><a rel=next href=#>x</a><a rel="nofollow next" href=2>x</a>', {}, link('/b/2')],
  [
    '<feed><entry><link rel="next" href="/e"/></entry><link rel="next" href="/2"/></feed>',
    { 'content-type': 'application/atom+xml' },
    link('/2'),
  ],
  [
    '<rss><channel><atom:link rel="next" href="/2"/></channel></rss>',
    { 'content-type': 'application/rss+xml' },
    link('/2'),
  ],
  ['<a rel=prev href=/1>x</a>', {}, NONE],
  ['<meta name=robots content=nofollow><a rel=next href=/2>x</a>', {}, { kind: 'nofollow' }],
  ['<p>', { link: '</2>; rel=next', 'x-robots-tag': 'treadlight: nofollow' }, { kind: 'nofollow' }],
  ['<meta name=robots content=nofollow>', {}, NONE],
])('rel=next in %s %j', (page, headers, next) => {
  expect(pagerOf(page, true, headers).next).toEqual(next)
})

test.each([
  ['<a class=n href="/2?mail=clerk@court.example">x</a>', link('/2?mail=clerk@court.example')],
  ['<li class=n><a href=/2>x</a></li>', link('/2')],
  ['<a href=/2><i class=n></i></a>', link('/2')],
  ['<noscript><a class=n href=/2>x</a></noscript>', link('/2')],
  ['<meta charset=windows-1251><a class=n href="/&#x416;?q=&#x416;">x</a>', link('/%D0%96?q=%C6')],
  ['<p class=n><a href=/1>Previous</a> <a href=/3>Next ›</a></p>', link('/3')],
  ['<p class=n><a href=/1>1</a> <b>2</b> <a href=/3>3</a></p>', link('/3')],
  ['<p class=n><a href=/0>...</a> <b>10</b> <a href=/11>...</a></p>', link('/11')],
  ['<p class=n><a href=/1>1</a> <b>2</b></p>', NONE],
  ['<p class=n><a href=/1>« Previous</a></p>', NONE],
  ['<p class=n><a href=/a>A</a> <a href=/b>B</a></p>', unusable('several links')],
  ['<a class="n disabled:opacity-50" href=/2>x</a>', link('/2')],
  ['<li class=disabled><a class=n href=/2>x</a></li>', NONE],
  ['<a class=n aria-disabled=true href=/2>x</a>', NONE],
  ['<a class="n aspNetDisabled">x</a>', NONE],
  ['<a class=n href=#>x</a>', NONE],
  ['<a class=n href="javascript:void(0);" onclick="return false">x</a>', NONE],
  ['<span class=n>x</span>', NONE],
  ['<p>', NONE],
  ['<a class=n href=# onclick="go(2)">x</a>', unusable('"param"')],
  ['<a class=n href=# data-page=2>x</a>', unusable('"param"')],
  ['<a class=n href="javascript:go(2)">x</a>', unusable('"param"')],
  ['<button class=n>x</button>', unusable('"param"')],
  [
    '<form method=post><input name=q value=a><button name=p value=1>1</button><button class=n name=p value=2>2</button></form>',
    posted('q=a&p=2'),
  ],
  ['<form method=post><button class=n disabled>2</button></form>', NONE],
  [
    `<form method=post><input type=hidden name=__EVENTTARGET></form><a class=n href="javascript:__doPostBack('g','Page$2')">2</a>`,
    posted('__EVENTTARGET=g&__EVENTARGUMENT=Page%242'),
  ],
  [
    '<form><div class=h-captcha></div><button class=n>2</button></form>',
    { kind: 'refused', reason: expect.objectContaining({ code: 'form_refused' }) },
  ],
])('the next link in %s', (page, next) => {
  expect(pagerOf(page, { link: '.n' }).next).toEqual(next)
})

test('reads a URL or a cursor from JSON', () => {
  const next = (value: unknown, param?: string) =>
    pagerOf({ meta: { next: value } }, { json: 'meta.next', param }).next
  expect(next('?page=2')).toEqual(link('/cases/list?page=2'))
  expect(next({ href: '/2' })).toEqual(link('/2'))
  for (const value of ['eyJhIjoxfQ==', 2]) expect(next(value)).toEqual(unusable('"param"'))
  for (const value of [0, 'clerk@court.example', [1, 'a']])
    expect(next(value, 'after')).toEqual({ kind: 'cursor', value })
  for (const value of [null, undefined, '', false, []])
    expect([next(value), next(value, 'after')]).toEqual([NONE, NONE])
  expect(pagerOf([{ id: 1 }, { id: 2 }], { json: 'id', param: 'after' }).next.value).toBe(2)
  expect(pagerOf('<p>Sorry</p>', { json: 'next' }).next).toEqual(unusable('not JSON'))
  expect(pagerOf('<a rel=next href=/2>x</a>', { param: 'page' }).next).toEqual(NONE)
})

test('reads the total by a rule of any type, a selector, a path or a header', () => {
  const page = '<p class=c>Results <b>1</b> - <b>20</b> of <b>1,234</b></p>'
  for (const total of [
    '.c',
    { css: '.c', type: 'number' as const },
    { css: '.gone', or: { css: '.c', type: 'number' as const } },
  ]) {
    expect(pagerOf(page, { link: 'a', total }).total).toBe(1234)
  }
  expect(pagerOf({ hits: { total: 0 } }, { param: 'p', total: { json: 'hits.total' } }).total).toBe(0)
  expect(pagerOf({ total: 57 }, { param: 'p', total: 'total' }).total).toBe(57)
  expect(pagerOf([], { param: 'p', totalHeader: 'X-WP-Total' }, { 'x-wp-total': '25' }).total).toBe(25)
  expect(pagerOf(page, { link: 'a', total: '.gone' }).total).toBeNull()
})

test.each([
  ['7 cases', 7],
  ['2019 cases', 2019],
  ['Cases filed in 2019: 7', 7],
  ['Showing 20 of 57', 57],
  ['Showing 1 to 10 of 57 entries (filtered from 1,000 total entries)', 57],
  ['Page 1 of 62 (1,234 items)', 1234],
  ['1,234 items in 62 pages', 1234],
  ['20 per page, 1234 in all', 1234],
  ['About 1,234 results (0.45 seconds)', 1234],
  ['12 results for "route 66"', 12],
  ['Page 1 of 7 results', 7],
  ['Results 1-20 of about 1,234 from 01/02/2020', 1234],
  ['1-20 (57)', 57],
  ['1 - 20 / 57', 57],
  ['Total: 57, showing 1-20', 57],
  ['Ergebnisse 1 bis 20 von insgesamt 1.234', 1234],
  ['Résultats 1 à 20 sur 1\u202f234', 1234],
  ['Mostrando 1 al 20 de un total de 1.234', 1234],
  ['Показаны 1–20 из 1 234', 1234],
  ['1,234件中 1～20件を表示', 1234],
  ['共1234条 第1/62页', 1234],
  ['1 - 20 of 1,23,456', 123456],
  ['١ - ٢٠ من ٥٧', 57],
  ['items 0-24/319', 319],
  ['Page 1 of 62', null],
  ['Results 1 - 20', null],
  ['Results 1 - 20 of many', null],
  ['No results', null],
])('the total in "%s" is %s', (text, total) => {
  expect(totalIn(text)).toBe(total)
})

test('reads a total in the number format of any of these languages', () => {
  const locale = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'hi', 'ru', 'ar-EG')
  const property = fc.property(fc.integer({ min: 20, max: 1e9 }), locale, (total, tag) => {
    expect(totalIn(`1 – 20 of ${total.toLocaleString(tag)}`)).toBe(total)
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
