import { expect, test } from 'vitest'
import { verdictOf } from '../../apps/core/jobs/verdict.ts'
import { feedFilter } from '../../apps/dashboard/changes/feed-filter.ts'
import { canRetry } from '../../apps/dashboard/jobs/job-facts.ts'
import { readableUrl } from '../../apps/dashboard/words/urls.ts'

const filterOf = (typed: object) => feedFilter({ kind: '', host: '', from: '', to: '', ...typed })

test("a feed's days are whole days where the user is, and its host may be pasted as a URL", () => {
  expect(filterOf({ from: '2026-03-01', to: '2026-03-01', host: ' https://Shop.example/pan ' })).toEqual({
    filter: {
      host: 'shop.example',
      from: new Date(2026, 2, 1).toISOString(),
      to: new Date(new Date(2026, 2, 2).getTime() - 1).toISOString(),
    },
  })
  expect(filterOf({ from: 'yesterday' })).toEqual({ filter: {} })
  expect(filterOf({ host: 'my shop' })).toEqual({ problem: expect.stringContaining('“Host”') })
})

test.for([
  ['https://shop.example/th%C3%A9%20vert', 'shop.example/thé vert'],
  ['https://shop.example/100%', 'shop.example/100%'],
  ['https://shop.example/%E2%80%AEfdp.exe', 'shop.example/%E2%80%AEfdp.exe'],
])('%s is printed as %s', ([url, printed]) => expect(readableUrl(url!)).toBe(printed))

test('Retry is offered where the verdict says that it may help', () => {
  const isOffered = (fetched: number, ending: object) => {
    const host = { host: 'shop.example', blocked: false, capped: false, fetched, failed: 1, trouble: null }
    return canRetry({
      kind: 'crawl',
      ...verdictOf({ fetched, skipped: 0 }, [{ ...host, ...ending }], undefined),
    })
  }
  const trouble = { code: 'http_error', message: 'It answered.' }
  const notFound = { ...trouble, isNotFound: true }
  for (const [fetched, capped] of [
    [0, false],
    [3, false],
    [3, true],
  ] as const) {
    expect(isOffered(fetched, { capped, trouble })).toBe(true)
    expect(isOffered(fetched, { capped, trouble: notFound })).toBe(false)
  }
  expect(isOffered(0, { blocked: true })).toBe(true)
})
