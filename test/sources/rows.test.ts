import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, redirect, status, type Hit } from '../support/site.ts'
import { casesOf, column, court, searchOf, verdict } from './sites.ts'

const service = useTestService()
const CASES = casesOf(2019)
const dockets = {
  follow: ['tr.case a', 'a.docket'],
  maxDepth: 2,
  extract: { include: ['/docket'], fields: { id: 'h1' } },
}

/** A court whose /docket shows the case that was opened last. */
function courtWithDockets({ forgets = (_hit: Hit) => false, fails = (_id: string) => false } = {}) {
  const portal = court({ forgets })
  let opened = ''
  return service.site({
    '*': (hit) => {
      const reply = portal.routes['*'](hit)
      if (typeof reply !== 'string') return reply
      if (hit.path === '/docket') return fails(opened) ? status(422) : html(`<h1>${opened}</h1>`)
      if (!hit.path.startsWith('/case')) return reply
      opened = /<h1>(.*?)</.exec(reply)![1]!
      return html(`<h1>${opened}</h1><a class="docket" href="/docket">Docket</a>`)
    },
  })
}

test('a link beyond a row is followed while that row is open, once for each row', async () => {
  const run = await service.crawl({ ...searchOf(await courtWithDockets(), [2019]), ...dockets })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], CASES])
})

test('a session that expires beyond a row is taken up again by way of that row', async () => {
  const site = await courtWithDockets({ forgets: (hit) => hit.path === '/docket' && hit.nth === 5 })
  const run = await service.crawl({ ...searchOf(site, [2019]), ...dockets })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], CASES])
})

test('a retry reaches a link beyond a row by way of the search', async () => {
  let broken = CASES[4]
  const site = await courtWithDockets({ fails: (id) => id === broken })
  const run = await service.crawl({ ...searchOf(site, [2019]), ...dockets })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', 'partial'], CASES.toSpliced(4, 1)])
  broken = undefined
  const retry = await service.result((await service.post(`/jobs/${run.job.id}/retry`)).id)
  expect([verdict(retry), column(retry.pages, 'id')]).toEqual([['completed', null], CASES])
})

test("a row's link that leads to a page about the timeout has lost its session", async () => {
  const portal = court({ forgets: (hit) => hit.path === '/case?row=1' && hit.nth === 1 })
  const site = await service.site({
    '/timeout': html('<p>Su sesión ha caducado.</p>'),
    '*': (hit) => {
      const reply = portal.routes['*'](hit)
      return portal.sessions.size === 0 ? redirect('/timeout') : reply
    },
  })
  const run = await service.crawl({
    ...searchOf(site, [2019]),
    follow: ['tr.case a'],
    extract: { include: ['/case', '/timeout'], fields: { id: 'h1', year: { input: 'year' } } },
  })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], CASES])
})
