import { expect, test } from 'vitest'
import { readPage, rereadPage } from '../../../apps/core/reading/threads/operations.ts'
import { page, RULES } from './pages.ts'

const meta = (content: string) => `<meta http-equiv="Refresh" content="${content}">`
const PROSE = `<p>${'The tide tables for the estuary. '.repeat(10)}</p>`

function targetOf(body: string, headers = {}) {
  const outcome = readPage(page(body, headers), RULES, { keepBody: false })
  return outcome.kind === 'refresh' ? outcome.location.replace('https://shop.example', '') : outcome.kind
}

test.each([
  [meta('0; URL=two'), '/list/two'],
  [meta("0;url='/a b' ignored"), '/a%20b'],
  [meta(' 0.5 , /a?x=1&amp;y=2'), '/a?x=1&y=2'],
  [meta('0; url=/call/+1-202-555-0143'), '/call/+1-202-555-0143'],
  [`<base href="/other/">${meta('0;url=two')}`, '/other/two'],
  [meta('soon') + meta('0;url=/a') + meta('0;url=/b'), '/a'],
  [PROSE + meta('0;url=/a'), '/a'],
  [meta('0;url=/a.pdf'), '/a.pdf'],
])('a browser leaves %s at once', (body, target) => {
  expect(targetOf(body)).toBe(target)
})

test.each([
  meta('5;url=/a'),
  meta('300'),
  meta('0'),
  meta('0;url=#top'),
  meta('0;url=javascript:go()'),
  `<noscript>${meta('0;url=/no-scripts')}</noscript>`,
  `<!-- ${meta('0;url=/a')} -->`,
  meta('0;url=/setup.exe') + PROSE,
])('a browser stays on %s', (body) => {
  expect(targetOf(`${body}<p>Here</p>`)).toBe('read')
})

test('a Refresh header counts, also with an empty body', () => {
  expect([targetOf('<p>Wait</p>', { refresh: '0;url=/a' }), targetOf('', { refresh: '0;url=/a' })]).toEqual([
    '/a',
    '/a',
  ])
})

test('a page that sets a cookie may lead to itself', () => {
  expect(targetOf(meta('0'), { 'set-cookie': 'seen=1' })).toBe('/list/one')
})

test('a stored page that only leads on is known as such, so that a 304 does not stand for it', async () => {
  const { url, headers, bytes } = page(meta('0;url=/a'))
  const stored = { url, headers, charset: 'utf-8', packed: { codec: 'identity', bytes } }
  expect(await rereadPage(stored, RULES)).toMatchObject({ isRefresh: true })
})
