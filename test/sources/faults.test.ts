import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { plainPage, status } from '../support/site.ts'
import { casesOf, column, court, searchOf, verdict } from './sites.ts'

const service = useTestService()
const withDetails = {
  follow: [{ each: 'tr.case', css: 'a', carry: { listed: 'td' } }],
  extract: { include: ['/case'], fields: { id: 'h1' } },
}

test('a link is not followed from the page on which a repeated search broke off', async () => {
  // The session expires at the first link of page 2, and the repeated search cannot get past page 1.
  const portal = court({ forgets: (hit) => hit.path === '/case?row=0' && hit.nth === 2 })
  let turns = 0
  const site = await service.site({
    '*': (hit) => (hit.body.includes('Next') && ++turns === 2 ? status(422) : portal.routes['*'](hit)),
  })
  const run = await service.crawl({ ...searchOf(site, [2019]), ...withDetails })
  expect(run.pages.flatMap((page) => page.records).filter(({ id, listed }) => id !== listed)).toEqual([])
  expect(column(run.pages, 'id')).toEqual(casesOf(2019).toSpliced(3, 1))
  expect(verdict(run)).toEqual(['completed', 'partial'])
})

test('a session that is lost again while its search is repeated has all of maxAttempts', async () => {
  const site = await service.site(
    court({ forgets: (hit, posts) => hit.method === 'POST' && [2, 3].includes(posts) }).routes,
  )
  const run = await service.crawl({ ...searchOf(site, [2019]), maxAttempts: 3 })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], casesOf(2019)])
})

test('a POST whose result is dropped counts as an attempt, whoever took over the lease', async () => {
  const site = await service.site({
    '/find': async (hit) => {
      // What a preflight leaves behind when it has taken over a lease that ran out.
      if (hit.nth === 1)
        await service.store.database.query(
          'UPDATE hosts SET fence = fence + 1, lease_until = NULL, due_at = $2 WHERE host = $1',
          [site.host, new Date(service.clock.now())],
        )
      return plainPage
    },
  })
  const { pages } = await service.crawl({
    urls: [{ url: site.url('/find'), form: { q: 'a' } }],
    maxAttempts: 1,
  })
  expect([site.paths(), pages[0].reason?.code]).toEqual([['/find'], 'interrupted'])
})

test('a POST that had to wait for its turn has used no attempt', async () => {
  const site = await service.site({ '/find': plainPage })
  const urls = ['a', 'b'].map((q) => ({ url: site.url('/find'), form: { q } }))
  const run = await service.crawl({ urls, maxAttempts: 1, delayMs: 5000 })
  expect([verdict(run), site.paths()]).toEqual([
    ['completed', null],
    ['/find', '/find'],
  ])
})
