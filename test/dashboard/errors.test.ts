import { expect, test } from 'vitest'
import { TreadlightError } from '../../apps/client/index.ts'
import { inFormWords, type Labels } from '../../apps/dashboard/words/errors.ts'

const LABELS: Labels = {
  name: 'Name',
  delayMs: { label: 'Pause (seconds)', unit: ['seconds', 1000] },
  window: 'Hours',
  'window.to': 'Until',
  'urls[*]': (index) => ({ label: 'URLs', words: `Line ${Number(index) + 1}` }),
}

test.each([
  [
    'delayMs must be from 0 to 86,400,000, not -1500.',
    '“Pause” must be from 0 to 86,400 seconds, not -1.5.',
    'Pause (seconds)',
  ],
  ['urls[6].url ("window.to") has no name.', 'Line 7 ("window.to") has no name.', 'URLs'],
  ['window.from is after window.to.', '“Hours” is after “Until”.', 'Hours'],
])('%s is said in the words of the form', (detail, message, label) => {
  expect(inFormWords(new TreadlightError(400, detail), LABELS)).toMatchObject({ message, place: { label } })
})

test('an error about no field stays as it is', () => {
  for (const error of [new TreadlightError(400, 'The name is odd.'), new TreadlightError(503, 'name')])
    expect(inFormWords(error, LABELS)).toBe(error)
})
