import { describe, expect, test } from 'vitest'
import { block, fromHtml } from './pages.ts'

describe('jobPosting', () => {
  const read = (more) => fromHtml(block({ '@type': 'JobPosting', ...more }), { preset: 'jobPosting' })[0]

  test('reads a full posting', () => {
    const posting = {
      title: 'Welder',
      hiringOrganization: { name: 'Acme &amp; Co' },
      jobLocation: [
        { address: { addressLocality: 'Lyon', addressCountry: { name: 'FR' } } },
        { address: 'Turin' },
      ],
      jobLocationType: 'TELECOMMUTE',
      employmentType: ['Full-time', 'CONTRACTOR'],
      datePosted: '2025-03-04',
      validThrough: '2025-04-01T00:00:00+02:00',
      baseSalary: { currency: 'EUR', value: { minValue: 30000, maxValue: '36000', unitText: 'YEAR' } },
      description: '<p>Join <b>us</b>.</p>',
    }
    expect(read(posting)).toEqual({
      title: 'Welder',
      company: 'Acme & Co',
      location: 'Lyon, FR; Turin',
      remote: 'true',
      employmentType: 'FULL_TIME, CONTRACTOR',
      datePosted: '2025-03-04',
      validThrough: '2025-03-31T22:00:00.000Z',
      salaryMin: 30000,
      salaryMax: 36000,
      salaryCurrency: 'EUR',
      salaryPeriod: 'YEAR',
      description: 'Join **us**.',
    })
  })

  test.each([
    [{ currency: 'USD', value: { value: 21.5, unitText: 'HOUR' } }, [21.5, 21.5, 'USD', 'HOUR']],
    [2800, [2800, 2800, null, null]],
    ['£30,000 - £35,000 a year', [30000, 35000, 'GBP', 'YEAR']],
    ['€40-50k', [40000, 50000, 'EUR', null]],
    [{ currency: 'USD', value: { minValue: 0, maxValue: 0 } }, [null, null, null, null]],
    ['Competitive', [null, null, null, null]],
  ])('the salary %j', (baseSalary, expected) => {
    const { salaryMin, salaryMax, salaryCurrency, salaryPeriod } = read({ baseSalary })
    expect([salaryMin, salaryMax, salaryCurrency, salaryPeriod]).toEqual(expected)
  })

  test('without structured data only the title is known', () => {
    const [record] = fromHtml('<h1>Welder</h1>', { preset: 'jobPosting' })
    expect(Object.values(record).filter((value) => value !== null)).toEqual(['Welder'])
  })
})
