import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nameOf, type Condition } from '../../../apps/core/alerts/alert.ts'
import { checkedAlerts } from '../../../apps/core/alerts/check.ts'
import { fires } from '../../../apps/core/alerts/conditions.ts'

function firesOn(when: Condition[], kind, before, after, earlier?: number) {
  const diff =
    (kind === 'changed' || kind === 'back') && before !== after ? [{ field: 'x', before, after }] : []
  const conditions = when.map((condition) => (condition.kind ? condition : { field: 'x', ...condition }))
  return fires(conditions, { kind, fields: { x: after }, diff }, () => earlier)
}

test.for<[Condition[], string, unknown, unknown, boolean]>([
  [[{ fallsByPercent: 5 }], 'changed', 100, 95, true],
  [[{ fallsByPercent: 5 }], 'changed', 100, 95.01, false],
  [[{ fallsByPercent: 5 }], 'back', 100, 90, true],
  [[{ fallsByPercent: 5 }], 'changed', 100, null, false],
  [[{ fallsByPercent: 5 }], 'changed', -100, -110, true],
  [[{ fallsByPercent: 0 }], 'changed', 100, 99.99, true],
  [[{ fallsByPercent: 0 }], 'changed', 100, 100, false],
  [[{ risesByPercent: 5 }], 'changed', 100, 90, false],
  [[{ risesByPercent: 5 }], 'changed', 0, 1, true],
  [[{ fallsByPercent: 5 }, { below: 60 }], 'changed', 50, 40, true],
  [[{ fallsByPercent: 5 }, { below: 60 }], 'changed', 100, 70, false],
  [[{ below: 60 }], 'changed', 60, 59, true],
  [[{ below: 60 }], 'changed', 59, 58, false],
  [[{ below: 60 }], 'changed', 70, 60, false],
  [[{ below: 60 }], 'changed', 70, null, false],
  [[{ below: 60 }], 'new', null, 50, true],
  [[{ below: 60 }], 'back', 50, 50, true],
  [[{ below: 60 }], 'gone', 50, 50, false],
  [[{ below: 60 }, { kind: 'gone' }], 'gone', 50, 50, true],
  [[{ below: 60 }, { kind: 'changed' }], 'changed', 50, 40, true],
  [[{ below: 60, above: 40 }], 'changed', 30, 50, true],
  [[{ kind: ['new', 'back'] }], 'back', 1, 1, true],
  [[{ kind: ['new', 'back'] }], 'changed', 1, 2, false],
  [[{ becomes: 'InStock' }], 'changed', 'OutOfStock', 'InStock', true],
  [[{ becomes: 'InStock' }], 'changed', 'InStock', 'InStock', false],
  [[{ becomes: '5' }], 'changed', 4, 5, true],
  [[{ becomes: null }], 'changed', 4, null, true],
  [[{ becomes: 'null' }], 'changed', 4, null, false],
  [[{ contains: 'remote' }], 'changed', ['Berlin'], ['Berlin', 'Fully Remote'], true],
  [[{ contains: 'remote' }], 'changed', 'Remote', 'Remote, EU', false],
])('%j on a %s record that went from %j to %j: %s', ([when, kind, before, after, expected]) => {
  expect(firesOn(when, kind, before, after)).toBe(expected)
})

test('after an empty value, a fall is measured from the last number', () => {
  expect(firesOn([{ fallsByPercent: 20 }], 'changed', null, 8, 10)).toBe(true)
  expect(firesOn([{ fallsByPercent: 20 }], 'changed', null, 8)).toBe(false)
})

test('a move of exactly the percentage fires, and one of a cent less does not', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 100_000 }), fc.integer({ min: 1, max: 99 }), (price, percent) => {
      const moved = (cents: number) => (price * 100 + cents) / 100
      const cents = price * percent
      expect([
        firesOn([{ fallsByPercent: percent }], 'changed', price, moved(-cents)),
        firesOn([{ risesByPercent: percent }], 'changed', price, moved(cents)),
        firesOn([{ fallsByPercent: percent }], 'changed', price, moved(1 - cents)),
        firesOn([{ risesByPercent: percent }], 'changed', price, moved(cents - 1)),
      ]).toEqual([true, true, false, false])
    }),
  )
})

test.for<[Condition[], string]>([
  [
    [{ field: 'prize', below: 5 }],
    'alerts[0].when[0].field is "prize", which the rules do not read. Fields: name, price',
  ],
  [[{ field: 'stock', below: 5 }], 'below needs one number'],
  [[{ field: 'brand', fallsByPercent: 5 }], 'fallsByPercent needs one number'],
  [[{ field: 'price' }], 'Add one of fallsByPercent'],
  [[{ below: 5 }], 'when[0].field is required with below'],
  [[{}], 'when[0] is empty'],
  [[{ trouble: false }], 'must be true'],
  [[{ trouble: true }, { kind: 'new' }], 'Make two alerts'],
  [[{ kind: 'new' }, { kind: 'gone' }], 'can never hold'],
  [[{ kind: 'new' }, { field: 'price', fallsByPercent: 5 }], 'can never hold'],
])('%j is refused', ([when, words]) => {
  expect(() =>
    checkedAlerts([{ channel: 'a', when }], [{ preset: 'product', fields: { stock: '.n' } }]),
  ).toThrow(words)
})

test('an alert without a name is called by its conditions', () => {
  const when: Condition[] = [{ kind: ['new', 'back'] }, { field: 'price', below: 20 }]
  expect(nameOf({ channel: 'a', when })).toBe('Record is new or back, price is below 20')
})
