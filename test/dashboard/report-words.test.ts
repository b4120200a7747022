import { expect, test } from 'vitest'
import { scopeIn } from '../../apps/dashboard/report/report-scope.ts'
import { refusalWords, verdictOf } from '../../apps/dashboard/report/verdict-words.ts'

test.each([
  ['', { from: '2028-02-01' }],
  ['period=7-days&host=+shop.example', { from: '2028-02-24', host: 'shop.example' }],
  ['period=last-month', { from: '2028-02-01', to: '2028-02-29' }],
  ['period=all&after=m.example', { after: 'm.example' }],
  ['period=7-days&to=2026-01-01', { to: '2026-01-01' }],
])('the address "%s" gives its days in UTC', (address, scope) => {
  expect(scopeIn(new URLSearchParams(address), Date.parse('2028-03-01T23:30:00Z'))).toEqual(scope)
})

test('a verdict is green only if the report is whole and all was checked', () => {
  const clean = { requests: 2, breachCount: 0, warnings: [], hosts: [{ requests: 2, uncheckedRequests: 0 }] }
  const changes = [
    {},
    { warnings: [{ code: 'log_not_whole' as const, message: '' }] },
    { hosts: [{ requests: 2, uncheckedRequests: 1 }] },
    { breachCount: 1 },
    { requests: 0 },
  ]
  const tones = changes.map((change) => verdictOf({ ...clean, ...change }).tone)
  expect(tones).toEqual(['good', 'warn', 'warn', 'bad', 'neutral'])
})

test('a wait that has not ended is not reported as no wait', () => {
  const words = (waitedMs: number | null) =>
    refusalWords({ refusalCount: 1, refusals: [{ waitedMs }] as any, waitedAfterRefusalsMs: waitedMs ?? 0 })
  expect([words(null), words(0)]).toEqual([
    '1, with no later request in this report',
    '1, followed by 0 ms of waiting',
  ])
})
