import { expect, test } from 'vitest'
import type { Alert } from '../../apps/client/index.ts'
import { alertDraftsOf, alertsOf, newAlertDraft } from '../../apps/dashboard/alerts/alert-draft.ts'
import type { ConditionDraft } from '../../apps/dashboard/alerts/condition-draft.ts'
import { trialWords } from '../../apps/dashboard/alerts/trial-words.ts'

const alertWith = (...conditions: ConditionDraft[]) =>
  alertsOf([{ id: '1', name: '', channel: 'team', conditions }])[0]!

test('every alert of the API comes back unchanged, also through storage', () => {
  const alerts: Alert[] = [
    {
      name: ' Padded ',
      channel: 'a',
      when: [{ kind: ['changed'], field: 'price', below: 1e21, fallsByPercent: 0 }],
    },
    {
      channel: 'a',
      when: [{ kind: ['new', 'back'] }, { field: 'new', becomes: '' }, { field: 'b', contains: ' x' }],
    },
    { channel: 'a', when: [true, 'null', null, '5', 5].map((becomes) => ({ field: 'a', becomes })) },
    { channel: 'b', when: [{ trouble: true }] },
  ]
  expect(alertsOf(JSON.parse(JSON.stringify(alertDraftsOf(alerts))))).toStrictEqual(alerts)
})

test('an edited condition with several keys keeps its meaning', () => {
  const [draft] = alertDraftsOf([
    { channel: 'a', when: [{ kind: 'back', field: 'p', above: -1, becomes: 2.5 }] },
  ])
  expect(alertWith(...draft!.conditions, { field: 'q', test: 'empty', value: '' }).when).toEqual([
    { kind: 'back' },
    { field: 'p', above: -1 },
    { field: 'p', becomes: 2.5 },
    { field: 'q', becomes: null },
  ])
})

test('numbers are read as people type them', () => {
  expect(
    alertWith(
      { field: 'p', test: 'fallsByPercent', value: ' 7.5 %' },
      { field: 'p', test: 'below', value: '49,90' },
    ),
  ).toEqual({
    channel: 'team',
    when: [
      { field: 'p', fallsByPercent: 7.5 },
      { field: 'p', below: 49.9 },
    ],
  })
})

test.for<[ConditionDraft[], string]>([
  [[{ field: 'price', test: 'below', value: '' }], 'Alert 1: “price goes below” needs a number'],
  [[{ field: 'price', test: 'below', value: '1,250' }], 'needs a number'],
  [[{ field: 'price', test: 'fallsByPercent', value: '120' }], 'from 0 to 100 %'],
  [[{ field: 'price', test: 'lowestInDays', value: '1.5' }], 'a whole number'],
  [[{ field: 'name', test: 'contains', value: ' ' }], 'needs the text'],
  [[{ test: 'anyOf', kinds: [] }], 'Tick at least one'],
  [[{ test: 'trouble' }, { test: 'new' }], 'Make two alerts'],
  [[{ test: 'new' }, { field: 'price', test: 'fallsByPercent', value: '5' }], 'are never true at once'],
])('%j is refused in the words of the form', ([conditions, words]) => {
  expect(() => alertWith(...conditions)).toThrow(words)
})

test('each new alert starts with a usual condition that is not taken', () => {
  const drafts = alertDraftsOf([])
  for (let count = 0; count < 3; count++)
    drafts.push(newAlertDraft([{ name: 'price', type: 'number' }], 'a', drafts))
  drafts.push(newAlertDraft([{ name: 'price', type: 'text' }], 'a', []))
  expect(alertsOf(drafts).flatMap(({ when }) => when)).toEqual([
    { field: 'price', fallsByPercent: 5 },
    { kind: 'new' },
    { trouble: true },
    { kind: 'new' },
  ])
})

test('a trial that stopped early does not say that the alert would never have fired', () => {
  const found = { items: [], checked: 100_000, checkedBackTo: '2026-03-02T06:00:00Z' }
  expect(trialWords({ ...found, nextCursor: null })[0]).toBe('It would not have fired.')
  expect(trialWords({ ...found, nextCursor: 'more' })).toEqual([
    'Nothing would have fired it so far.',
    expect.stringMatching(/100,000 changes, back to .*2026.* Older changes were not looked at/),
  ])
})
