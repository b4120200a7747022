import { describe, expect, test } from 'vitest'
import { standingOf, targetsOf, withRepair } from '../../apps/dashboard/watch/repair-rules.ts'
import { findingOf, runTroubles, stateOf } from '../../apps/dashboard/watches/watch-facts.ts'

describe('what is said of a watch', () => {
  const run = {
    kind: 'crawl',
    status: 'completed',
    counts: { fetched: 5, new: 0, changed: 0, unchanged: 5, gone: 0 },
    records: { seen: 5, new: 0, changed: 0, gone: 0, back: 0 },
  }
  const calm: any = { fields: ['price'], lastRun: run, lastRunDoubts: [], attention: [], isConverting: false }

  test('is green, and that nothing changed, after a run that could tell', () => {
    expect([stateOf(calm).tone, findingOf(calm)]).toEqual(['good', 'Nothing changed in the last run'])
  })

  test('casts no doubt on a run because the next one did not start', () => {
    const late = { ...calm, attention: ['run_missed'] }
    expect([stateOf(late).tone, findingOf(late), ...runTroubles(late)]).toEqual([
      'warn',
      'Nothing changed in the last run',
      'A run was due and did not start',
    ])
  })

  test('names the host that was down', () => {
    const lastRun = {
      ...run,
      reason: { code: 'partial' },
      incompleteHosts: 2,
      firstIncompleteHost: 'a.example',
    }
    expect(runTroubles({ ...calm, lastRun, attention: ['run_not_whole'] })).toEqual([
      expect.stringContaining('(a.example and 1 more host)'),
    ])
  })

  test.each([
    ['has not run', { lastRun: null, lastRunDoubts: undefined }],
    ['has run once', { lastRunDoubts: ['first_run'] }],
    ['has a doubt', { lastRunDoubts: ['capped'] }],
    ['came without its doubts', { lastRunDoubts: undefined }],
    ['has open warnings', { attention: ['warnings'] }],
    ['is being converted', { isConverting: true }],
    ...['queued', 'running', 'paused', 'blocked', 'failed', 'cancelled'].map((status): [string, object] => [
      `has a run that is ${status}`,
      { lastRun: { ...run, status } },
    ]),
  ])('is neither if it %s', (_, changes) => {
    const watch = { ...calm, ...changes }
    expect(stateOf(watch).tone).not.toBe('good')
    expect(findingOf(watch)).not.toMatch(/nothing|no record/i)
  })
})

describe('a repair', () => {
  const rule = { css: '.pay' }
  const extract = { each: 'li', fields: { name: 'h1', price: '.price' } }
  const repairOf = (checked, suggestion = {}, host = 'a.example'): any => ({
    host,
    field: 'price',
    checked,
    suggestion: { rule, ...suggestion },
  })

  test("replaces the job's own rule at its only host", () => {
    const job = { extract, maxPages: 7 }
    expect(withRepair(job, repairOf(job, { each: '.card' }), true)).toEqual({
      extract: { each: '.card', fields: { name: 'h1', price: rule } },
      maxPages: 7,
    })
  })

  test("goes behind the overrides for parts of sites, and joins the host's own", () => {
    const job = { extract, overrides: [{ include: ['/sale'], render: true }] }
    const once = withRepair(job, repairOf(job), false)
    const twice = withRepair(once, { ...repairOf(job), field: 'name' }, false)
    expect(twice).toEqual({
      extract,
      overrides: [...job.overrides, { host: 'a.example', extract: { fields: { price: rule, name: rule } } }],
    })
  })

  test('leaves a shared override to the other hosts, and finds it again after it has moved', () => {
    const shared = { include: ['/p'], render: true, extract: { fields: { price: '.old' } } }
    const job = { extract, overrides: [shared] }
    const once = withRepair(job, repairOf(job, { override: 0 }), false)
    const twice = withRepair(once, repairOf(job, { override: 0 }, 'b.example'), false)
    const own = (host) => ({ ...shared, host, extract: { fields: { price: rule } } })
    expect(twice.overrides).toEqual([own('a.example'), own('b.example'), shared])
  })

  test('is offered to each schedule that starts at the host, and to the one that came to it', () => {
    const starts = {
      here: ['www.a.example'],
      both: ['a.example', 'b.example'],
      came: ['b.example'],
      not: ['b.example'],
    }
    const schedules: any[] = Object.entries(starts).map(([id, hosts]) => ({
      id,
      job: { extract, urls: hosts.map((host) => ({ url: `https://${host}/p` })) },
    }))
    const targets = targetsOf({ hosts: 2, schedules }, repairOf({ extract }), 'came')
    expect(targets).toMatchObject(
      ['here', 'both', 'came'].map((id) => ({ schedule: { id }, isOnlyHost: false, isNamed: true })),
    )
  })

  test('applies only while the rule is the one that failed', () => {
    const job = { extract }
    const repair = repairOf(job)
    const edited = { extract: { ...extract, fields: { price: '.mine' } } }
    expect([job, withRepair(job, repair, false), edited].map((one) => standingOf(one, repair))).toEqual([
      'applies',
      'applied',
      'edited',
    ])
  })
})
