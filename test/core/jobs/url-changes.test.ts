import { expect, test } from 'vitest'
import { changedUrls, droppedUrls } from '../../../apps/core/jobs/url-changes.ts'

const list = (...urls: string[]) => urls.map((url) => ({ url }))
const job = (...urls: string[]) => ({ urls: list(...urls), spec: { sitemaps: false } })

test('dropped URLs add up over edits, until they are listed again', () => {
  expect(droppedUrls([], job('a', 'b'), job('b', 'c'))).toEqual(['a'])
  expect(droppedUrls(['a'], job('b', 'c'), job('c'))).toEqual(['a', 'b'])
  expect(droppedUrls(['a', 'b'], job('c'), job('a', 'b', 'c'))).toEqual([])
})

test('the combinations of an edit are compared only while their requests are small', () => {
  const search = (to: number, padding: number) => ({
    spec: { sitemaps: false, render: false },
    urls: [{ url: 'https://court.example/{n}', json: 'x'.repeat(padding), inputs: { n: { from: 1, to } } }],
  })
  expect(droppedUrls([], search(1000, 10), search(999, 10))).toEqual([expect.stringContaining('/1000')])
  expect(droppedUrls([], search(1000, 60_000), search(999, 60_000))).toEqual([])
})

test('additions cannot grow a list past what one call can post', () => {
  const meta = 'x'.repeat(33 * 2 ** 20)
  const changes = { add: [{ url: 'b.example', meta }] }
  expect(() => changedUrls({ ...job(), urls: [{ url: 'a', meta }] }, changes)).toThrow('over 64 MiB')
})
