import { expect, test } from 'vitest'
import { draftOf, policyOf } from '../../apps/dashboard/hosts/policy-draft.ts'
import { typedHost } from '../../apps/dashboard/hosts/typed-host.ts'
import { timeLeftWords } from '../../apps/dashboard/jobs/time-left.ts'

test('the form gives back the policy that it was filled with', () => {
  const policy = {
    delayMs: 0,
    window: { from: '22:00', to: '05:30', timezone: 'Asia/Tokyo' },
    terms: { verdict: 'allows', note: 'Section 4' },
    latency: { enabled: false, minRiseMs: 0, categories: { search: '/s?q=' } },
  } as const
  expect(policyOf(draftOf(policy))).toEqual(policy)
})

test.each([
  [71_400, [], 'about 1 min 11 s left'],
  [3_590_000, [], 'about 1 h left'],
  [3_590_000, ['links'], 'at least 59 min left (links may add pages)'],
  [-5000, [], ''],
])('%i ms to go, with %j uncounted, is "%s"', (ms, uncounted: any, words) => {
  const estimate = { endsAt: new Date(ms).toISOString(), isLowerBound: uncounted.length > 0, uncounted }
  expect(timeLeftWords(estimate, 0)).toBe(words)
})

test.each([
  [' HTTPS://user@WWW.Shop.example:8443?q=a/b ', 'shop.example'],
  ['shop.example/kettle', 'shop.example'],
  ['www.shop', 'shop'],
  ['Bücher.example', 'xn--bcher-kva.example'],
  ['192.168', '192.168'],
  ['https://', 'https://'],
])('a search for "%s" looks for %s', (typed, name) => expect(typedHost(typed)).toBe(name))
