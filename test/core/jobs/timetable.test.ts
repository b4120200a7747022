import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nextSlot, timetableProblem } from '../../../apps/core/jobs/timetable.ts'

function slots(cron, timezone, from, count) {
  let time = Date.parse(from)
  return Array.from({ length: count }, () =>
    new Date((time = nextSlot({ cron, timezone, everySeconds: null }, time))).toISOString().slice(5, 16),
  )
}

test.for([
  [
    'a time that spring skips runs an hour later',
    '30 2 * * *',
    'Europe/Madrid',
    '2027-03-27T00:00Z',
    ['03-27T01:30', '03-28T01:30', '03-29T00:30'],
  ],
  [
    'also when asked just after the skip',
    '30 2 * * *',
    'Europe/Madrid',
    '2027-03-28T01:10Z',
    ['03-28T01:30', '03-29T00:30'],
  ],
  [
    'a time that autumn repeats runs once',
    '30 2 * * *',
    'Europe/Madrid',
    '2027-10-30T00:00Z',
    ['10-30T00:30', '10-31T00:30', '11-01T01:30'],
  ],
  [
    'also when asked from inside the repeat',
    '30 2 * * *',
    'Europe/Madrid',
    '2027-10-31T01:10Z',
    ['11-01T01:30'],
  ],
  [
    'an hourly run is not doubled in spring',
    '0 * * * *',
    'America/New_York',
    '2027-03-14T05:30Z',
    ['03-14T06:00', '03-14T07:00', '03-14T08:00'],
  ],
  [
    'a skipped midnight still runs',
    '@daily',
    'America/Santiago',
    '2027-09-04T12:00Z',
    ['09-05T04:00', '09-06T03:00'],
  ],
  ['half-hour zones', '0 9 * * MON', 'Asia/Kolkata', '2027-01-01T00:00Z', ['01-04T03:30']],
] as const)('%s', ([, cron, timezone, from, expected]) => {
  expect(slots(cron, timezone, from, expected.length)).toEqual(expected)
})

test('a daily run comes once a day around any clock change, wherever it is asked from', () => {
  const changes = fc.constantFrom(
    ['Europe/London', '2027-03-28'],
    ['Europe/London', '2027-10-31'],
    ['Australia/Lord_Howe', '2027-04-03'],
    ['Australia/Lord_Howe', '2027-10-02'],
  )
  const property = fc.property(
    changes,
    fc.nat(59),
    fc.nat(4),
    fc.double({ min: 0, max: 0.999, noNaN: true }),
    ([timezone, day], minute, hour, part) => {
      const timetable = { cron: `${minute} ${hour} * * *`, timezone, everySeconds: null }
      let slot = nextSlot(timetable, Date.parse(day) - 2 * 86_400_000)
      for (let days = 0; days < 4; days++) {
        const next = nextSlot(timetable, slot)
        expect(Math.abs((next - slot) / 3_600_000 - 24)).toBeLessThanOrEqual(1)
        expect(nextSlot(timetable, slot + (next - slot) * part)).toBe(next)
        slot = next
      }
    },
  )
  fc.assert(property, { seed: 7, numRuns: 60 })
})

test.for([
  [{ cron: '30 2' }, /cron: it has too few/],
  [{ cron: '0 0 31 2 *' }, /cron/],
  [{ cron: '0 25 * * *' }, /cron/],
  [{ cron: '0 0 * * *', timezone: 'Moon/Base' }, /timezone/],
  [{ cron: '0 0 * * *', everySeconds: 5 }, /not both/],
  [{}, /cron or everySeconds/],
] as const)('%o is refused', ([given, message]) => {
  expect(timetableProblem({ cron: null, everySeconds: null, timezone: 'UTC', ...given }, 0)).toMatch(message)
})

const problemOf = (cron, timezone = 'UTC') => timetableProblem({ cron, timezone, everySeconds: null }, 0)

test.for([
  ['0 12 * * ? *', 'Write "0 12 * * *"'],
  ['0 12 ? * 2-6 *', 'Write "0 12 * * 1-5"'],
  ['0 12 ? * 6#3 *', 'Write "0 12 * * 5#3"'],
  ['0 12 * * MON *', 'Write "0 12 * * MON"'],
  ['0 12 1 * * 2030', 'Write "0 12 1 * *"'],
  ['0 12 3W * ? *', 'Give minute, hour'],
  ['30 0 12 * * ? *', 'Write "30 0 12 * * *"'],
  ['cron(0/15 * * * ? *)', 'Write "0/15 * * * *"'],
  ['cron(0 12 * * 1)', 'Write "0 12 * * 1"'],
  ['rate(5 minutes)', 'everySeconds'],
])('%s is refused with: %s', ([cron, advice]) => {
  expect(problemOf(cron)).toContain(advice)
})

test.for(['0 0 12 * * ?', '0 0 12 ? * MON', '*/5 * * * * *', '0 0 12 L JUL *', '0 12 * * ?', '@daily'])(
  '%s is taken',
  (cron) => expect(problemOf(cron)).toBeNull(),
)

test('a zone is refused if its abbreviation misleads', () => {
  const zones = ['BST', 'est', 'IST', 'UTC', 'GMT', 'CET', 'JST', 'EST5EDT', 'Europe/London']
  expect(zones.filter((zone) => problemOf('0 12 * * *', zone))).toEqual(['BST', 'est', 'IST'])
  expect(problemOf('0 12 * * *', 'BST')).toMatch(/Bangladesh.*Europe\/London/)
})
