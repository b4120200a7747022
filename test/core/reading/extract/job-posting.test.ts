import { describe, expect, test } from 'vitest'
import { block, extraction, fromHtml, fromJson } from './pages.ts'

const RULES = { preset: 'jobPosting' }
const UNSURE = { code: 'unsure_value' }

describe('structured data', () => {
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
    [{ currency: 'USD', value: 70000, unitCode: 'ANN' }, [70000, 70000, 'USD', 'YEAR']],
    [{ currency: 'EUR', value: { minValue: '45.000', unitCode: 'ANN' } }, [45000, null, 'EUR', 'YEAR']],
    [{ currency: 'USD', value: '18 - 22', unitText: 'per hour' }, [18, 22, 'USD', 'HOUR']],
    ['Competitive', [null, null, null, null]],
  ])('the salary %j', (baseSalary, expected) => {
    const { salaryMin, salaryMax, salaryCurrency, salaryPeriod } = read({ baseSalary })
    expect([salaryMin, salaryMax, salaryCurrency, salaryPeriod]).toEqual(expected)
  })

  test.each([
    ['Regular Full Time', 'FULL_TIME'],
    ['Vollzeit oder Teilzeit', 'FULL_TIME, PART_TIME'],
    ['https://schema.org/FullTime', 'FULL_TIME'],
    ['Contract', 'CONTRACTOR'],
    ['Permanent contract', 'Permanent contract'],
  ])('the employment type %j', (employmentType, expected) => {
    expect(read({ employmentType }).employmentType).toBe(expected)
  })

  test('placeholders and addresses of pages are no values', () => {
    const jobLocation = { address: { addressLocality: 'Hull', addressRegion: 'UNAVAILABLE' } }
    expect(read({ jobLocation, hiringOrganization: { url: 'https://acme.example' } })).toMatchObject({
      location: 'Hull',
      company: null,
    })
  })

  test('is completed from the page, and is not overruled by it', () => {
    const html =
      block({ '@type': 'JobPosting', title: 'Welder', jobLocation: 'Hull' }) +
      '<h1>Welder</h1><p class="location">Leeds</p><p class="workplace-type">Remote</p><p>Employer: Acme</p>'
    expect(fromHtml(html, RULES)[0]).toMatchObject({ location: 'Hull', remote: 'true', company: 'Acme' })
  })

  test('pay is found in a declared description', () => {
    expect(read({ description: '<p>The <b>salary</b> is £31,000 a year.</p>' }).salaryMin).toBe(31000)
  })

  test('several postings give the first, with a warning', () => {
    const html =
      block(['Welder', 'Cook'].map((title) => ({ '@type': 'JobPosting', title }))) + '<p>Salary: £9,000</p>'
    expect(extraction(html, RULES)).toMatchObject({
      records: [{ title: 'Welder', salaryMin: null }],
      warnings: [UNSURE],
    })
  })
})

const INTRO =
  'You will join the plates of small ships in our yard, and check the seams that others have made.'
const TEXT = `<p>${INTRO}</p><h3>Duties</h3><ul><li>Weld</li></ul><h3>Requirements</h3><ul><li>Care</li></ul>`
const MARKDOWN = `${INTRO}\n\n### Duties\n\n- Weld\n\n### Requirements\n\n- Care`

/** A posting with more markup above its title, under it, and at its end. */
function posting({
  title = 'Welder',
  above = '',
  under = '',
  end = '',
  url = 'https://host.example/jobs/7',
}) {
  const html = `<title>${title}</title>${above}<main><h1>Welder</h1>${under}${TEXT}${end}<a href="/send">Apply now</a></main>`
  const { records, warnings } = extraction(html, RULES, { url })
  return { ...records[0], warnings }
}

const filled = (record) => Object.keys(record).filter((field) => record[field] !== null)

describe('facts on the page', () => {
  test.each([
    '<dl><dt>Employer</dt><dd>Acme</dd><dt>Location</dt><dd>Hull</dd></dl>',
    '<table><tr><th>Company</th><td>Acme</td></tr><tr><th>Location</th><td>Hull</td></tr></table>',
    '<table><tr><th>Company</th><th>Location</th></tr><tr><td>Acme</td><td>Hull</td></tr></table>',
    '<p>Arbeitgeber: Acme<br>Standort: Hull</p>',
    '<p><b>Company:</b> Acme <b>Shift:</b> Nights <b>Location</b>: Hull</p>',
    '<p>Company - Acme | Location - Hull</p>',
    '<div><span>Company</span><span>Acme</span><span>Location</span><span>Hull</span></div>',
    '<div><h5>Entreprise</h5><p>Acme</p></div><div><h5>Lieu</h5><p>Hull</p></div>',
    '<span class="companyName">at Acme</span><div data-qa="job-location">Hull</div>',
    '<a href="/employers/acme">Acme</a><p><i class="icon-map-marker"></i> Hull</p>',
    '<p aria-label="Employer">Acme</p><p><svg><title>Location</title></svg>Hull</p>',
  ])('%s', (under) => {
    expect(posting({ under })).toMatchObject({ company: 'Acme', location: 'Hull', warnings: [] })
  })

  test.each([
    ['<dl><dt>Locations</dt><dd>Hull</dd><dd>Leeds</dd></dl>', { location: 'Hull; Leeds' }],
    ['<p>City: Hull</p><p>Country: England</p>', { location: 'Hull, England' }],
    [
      '<p>Austin, TX · Part-time · Remote</p>',
      { location: 'Austin, TX', employmentType: 'PART_TIME', remote: 'true' },
    ],
    ['<p>Hours: Full time</p><p>Contract: Fixed term</p>', { employmentType: 'FULL_TIME, TEMPORARY' }],
    ['<p class="location">Remote - Canada</p>', { location: 'Remote - Canada', remote: 'true' }],
    ['<p class="location">Remote: Canada</p>', { location: 'Remote: Canada' }],
    ['<p>Remote · Part-time</p>', { location: 'Remote' }],
    ['<p>Remote - no</p>', { remote: 'false' }],
    ['<p>Yard · Boston or Remote</p>', { location: 'Boston or Remote' }],
    ['<p><b>Head office:</b> Austin, TX</p><p>Region: Europe</p>', { location: 'Europe' }],
    ['<p>Yard · Hull</p><p>Visit our office in Hull.</p>', { location: 'Hull' }],
    ['<p>Locations</p><p>Showing 2 locations</p>', { location: null }],
    ['<h4>Location</h4><p>Dock 4</p><p>Hull</p><p>HU1 2AB</p>', { location: 'Dock 4, Hull, HU1 2AB' }],
    ['<p>Min: $20/hr</p><p>Max: $25/hr</p>', { salaryMin: 20, salaryMax: 25 }],
    ['<p>Minimum: 2500 welds</p>', { salaryMin: null }],
    ['<div><h4><a href="/company/acme">Acme</a> <b>Hull</b></h4><h4>New</h4></div>', { company: 'Acme' }],
    ['<p>Acme</p><p>12 reviews</p>', { company: 'Acme' }],
    ['<p>Over 90 applicants</p>', { company: null }],
    ['<p>Location: Hull (hybrid)</p>', { remote: 'false' }],
    ['<h5>Remote job</h5><p>No</p>', { remote: 'false' }],
    ['<p>Remote sensing unit</p>', { remote: null }],
    [
      '<p>Posted on 4 March 2025</p><p>Closing date: 1 April 2025</p>',
      { datePosted: '2025-03-04', validThrough: '2025-04-01' },
    ],
    ['<p>Posted <time datetime="2025-03-04">last week</time></p>', { datePosted: '2025-03-04' }],
    ['<p>Please apply by 1 April 2025.</p>', { validThrough: '2025-04-01' }],
    ['<p>Location: Toronto, ON</p><p>Pay: $30 an hour</p>', { salaryCurrency: 'CAD' }],
  ])('%s', (under, expected) => {
    expect(posting({ under })).toMatchObject({ ...expected, warnings: [] })
  })

  test.each([
    '<table><tr><td>Location</td><td></td></tr><tr><td>Team</td><td>Yard</td></tr></table>',
    '<ul><li>Company</li><li>Reviews</li></ul><p>Location: 3 locations</p>',
    '<form><label>Location</label><p>Your town</p><p>Salary: $50,000</p></form>',
    '<div class="search-filters"><h4>Location</h4><p>Leeds</p></div>',
    '<section><h2>Similar jobs</h2><p>Company: Birch</p><p>Salary: $50,000</p></section>',
    `<ul>${'<li><a href="/jobs/8">Cook</a><p class="job-location">Leeds</p></li>'.repeat(2)}</ul>`,
    '<footer><p>Location: 1 Dock Road</p></footer>',
  ])('passes over %s', (end) => {
    expect(posting({ end })).toMatchObject({ company: null, location: null, salaryMin: null, warnings: [] })
  })

  test.each([
    '<p>Posted: 03/04/2025</p>',
    '<p>Location: Hull</p><p>Location: Leeds</p>',
    '<p>Company: Acme</p><p>Employer: Birch</p>',
    '<p>This role is based in Austin, TX.</p>',
    '<p>Pay in Ohio is $50,000 to $60,000. Pay in Utah is $55,000 to $65,000.</p>',
  ])('warns of %s', (under) => {
    expect(posting({ under }).warnings).toEqual([expect.objectContaining(UNSURE)])
  })

  test('the place under the title outranks a label in a box further down', () => {
    expect(posting({ under: '<p>Austin, TX</p>', end: '<p>Location: Leeds</p>' }).location).toBe('Austin, TX')
  })

  test('a place above the title does not outrank a label', () => {
    expect(posting({ above: '<p>Canada</p>', end: '<p>Location: Leeds</p>' }).location).toBe('Leeds')
  })
})

describe('the company', () => {
  test.each([
    { title: 'Job Application for Welder at Acme' },
    { title: 'Acme hiring Welder in Hull | Board' },
    { title: 'Welder at Acme - Board' },
    { title: 'Welder | Acme Careers' },
    { title: 'Acme - Welder', above: '<img alt="Acme logo">', url: 'https://host.example/acme/7' },
    { title: 'Acme Employment Site | Welder' },
    { title: 'Welder | Acme Careers', under: '<p>Organisation: Repairs</p>' },
    { title: 'Welder | Board', under: '<p>Organisation: Acme</p>' },
    {
      title: 'Host',
      above: '<meta property="og:site_name" content="Acme"><img alt="Acme logo">',
      url: 'https://acme.host.example/careers/7',
    },
    { title: 'Welder - Acme', end: '<h2>About Acme</h2>' },
    { end: '<p>Acme is an equal opportunity employer, and welcomes applications from all.</p>' },
  ])('%j', (parts) => {
    expect(posting(parts)).toMatchObject({ title: 'Welder', company: 'Acme', warnings: [] })
  })

  test("a board's own name is not the employer", () => {
    const above =
      '<meta property="og:site_name" content="Host"><img alt="Host logo"><a href="/new">Post a job</a>'
    expect(posting({ title: 'Welder - Hull | Host', above, end: '<h2>About Host</h2>' }).company).toBeNull()
  })

  test('a board is known by a link that stands beside others', () => {
    const above =
      '<meta property="og:site_name" content="Host"><a href="/">Home</a><a href="/new">Post a job</a>'
    expect(posting({ title: 'Welder | Host', above }).company).toBeNull()
  })

  test.each([
    { title: 'Oak Senior Care - Welder', url: 'https://hire.host.example/jobs/7' },
    { under: '<p>Posted today by Oak Senior Care</p>' },
    { end: '<footer>© 2025 Oak Senior Care. All rights reserved.</footer>' },
  ])('a weak name comes with a warning: %j', (parts) => {
    expect(posting(parts)).toMatchObject({ company: 'Oak Senior Care', warnings: [UNSURE] })
  })

  test.each([
    { title: 'Welder - Hull Repairs' },
    { end: '<footer>© 2025 Host Ltd</footer>', url: 'https://acme.host.example/jobs/7' },
  ])('is not guessed from %j', (parts) => {
    expect(posting(parts).company).toBeNull()
  })

  test("the site's name alone comes with a warning", () => {
    const above = '<meta property="og:site_name" content="Host">'
    expect(posting({ title: 'Welder | Host', above })).toMatchObject({ company: 'Host', warnings: [UNSURE] })
  })
})

describe('pay', () => {
  const NONE = [null, null, null, null]
  test.each([
    ['Salary: Grade 7 - £38,205 to £44,263 per annum', [38205, 44263, 'GBP', 'YEAR']],
    ['Salary: up to £45,000 + bonus', [null, 45000, 'GBP', null]],
    ['Salary: £25,000, 37.5 hours per week', [25000, 25000, 'GBP', null]],
    ['Pay: from $18 an hour', [18, null, 'USD', 'HOUR']],
    ['Pay: $20.50/hr - $25/hr', [20.5, 25, 'USD', 'HOUR']],
    ['Pay: $3,200 - $4,100 biweekly', [3200, 4100, 'USD', null]],
    ['Salaire : 45-55k€', [45000, 55000, 'EUR', null]],
    ['Salary: ₹3 - 5 LPA', [300000, 500000, 'INR', 'YEAR']],
    ['月給：25万円～35万円', [250000, 350000, 'JPY', 'MONTH']],
    ['Minimum salary: $50,000<br>Maximum salary: $70,000', [50000, 70000, 'USD', null]],
    ['Annual pay range<br>$150,000—$175,000 CAD', [150000, 175000, 'CAD', 'YEAR']],
    ['Wir zahlen ein Jahresgehalt von 42.000 € bis 48.000 €.', [42000, 48000, 'EUR', 'YEAR']],
    [
      'We raised $9M. The salary is between $120k and $150k, plus a $5,000 bonus.',
      [120000, 150000, 'USD', null],
    ],
    [
      'You will get a van, tools and training, and you will make $18 - $22 per hour.',
      [18, 22, 'USD', 'HOUR'],
    ],
    ['$95k-$115k base + equity', [95000, 115000, 'USD', null]],
    ['Salary: competitive + £5,000 car allowance', NONE],
    ['Salary: band 5 (2024/25)', NONE],
    ['We pay a $2,000 referral bonus.', NONE],
    ['A good salary and $1,200 per year for books.', NONE],
    ['Our customers pay $10,000 a month.', NONE],
    ['We handle pay of $5 billion.', NONE],
  ])('%s', (text, expected) => {
    const { salaryMin, salaryMax, salaryCurrency, salaryPeriod } = posting({ end: `<p>${text}</p>` })
    expect([salaryMin, salaryMax, salaryCurrency, salaryPeriod]).toEqual(expected)
  })
})

describe('the title and the description', () => {
  test.each([
    '<h1>Careers</h1><h2>Welder</h2><title>Welder</title>',
    '<title>Acme - Welder</title><h1>Acme</h1><h2>Welder</h2><h3>About Acme</h3>',
    '<h1>Build with us</h1><h2 class="job-title">Welder</h2>',
    '<h1>Job details</h1><p>Job title: Welder</p>',
    '<title>Welder at Acme</title><h1>Welder at Acme</h1>',
    '<h1>Welder (250017)</h1>',
    '<title>Now hiring: Welder @Acme</title><h1>Now hiring: Welder @Acme</h1>',
    '<title>Hull College</title><h1>Hull College</h1><p>Position: Welder</p>',
    '<title>Acme</title><h1>Join our team</h1><h2>Welder</h2><p>We are looking for a skilled Welder.</p>',
    '<h2 class="card-title">Welder</h2>',
    '<title>Welder</title><h1>Welder <small>New</small></h1>',
  ])('%s', (html) => {
    expect(fromHtml(html + TEXT, RULES, { url: 'https://host.example/jobs/7' })[0].title).toBe('Welder')
  })

  test('the description is without the header, forms and other jobs', () => {
    const end =
      '<form>Your name</form><div><h2>Related jobs</h2><ul><li><a href="/8">Cook</a></li></ul></div>'
    expect(posting({ under: '<p>Location: Hull</p>', end }).description).toBe(MARKDOWN)
  })

  test.each([
    `<p>Requisition ID: 7</p><div class="description">${TEXT}</div>`,
    `<div>${TEXT}</div><div class="sidebar"><h4>About the job</h4><ul><li>Nights</li></ul></div>`,
    `<div>${TEXT}<div class="options"><a href="/send">Apply now »</a><p>Tell a friend</p></div></div>`,
    `<div>${TEXT}</div><p>We use cookies to count our visitors and to remember the settings that they choose.</p>`,
  ])('the description is only the text of %s', (html) => {
    const [record] = fromHtml(`<h1>Welder</h1>${html}`, RULES, { url: 'https://host.example/jobs/7' })
    expect(record.description).toBe(MARKDOWN)
  })
})

describe('pages that are no posting', () => {
  const jobs = (entry) => ['Welder', 'Cook', 'Nurse'].map(entry).join('')
  const card = (name, at) =>
    `<div class="job"><h2><a href="/jobs/${at}">${name}</a></h2><p class="company">Yard ${at}</p><p>Salary: $${at + 4}0,000</p></div>`

  test.each([
    '<h1>Welder</h1>',
    '<title>Kettle | Acme</title><h1>Kettle</h1><p>Company: Acme</p><p>$30</p><button>Apply</button>',
    `<title>Careers at Acme</title><h1>Open positions</h1>${jobs(card)}`,
    `<h1>Yard</h1>${TEXT}${jobs((name, at) => `<h2>${name}</h2><p>Location: Dock ${at}</p><p>Salary: $${at + 4}0,000</p>`)}`,
    `<h1>What does a welder earn?</h1><p>Salary: $40,000</p>${TEXT}`,
    '<title>Careers at Acme</title><h1>This job has gone</h1>',
  ])('%s', (html) => {
    expect(filled(fromHtml(html, RULES, { url: 'https://host.example/careers' })[0])).toEqual(['title'])
  })

  test('a list is read with each', () => {
    expect(fromHtml(jobs(card), { ...RULES, each: '.job' })).toMatchObject([
      { title: 'Welder', company: 'Yard 0', salaryMin: 40000 },
      { title: 'Cook', company: 'Yard 1', salaryMin: 50000 },
      { title: 'Nurse', company: 'Yard 2', salaryMin: 60000 },
    ])
  })
})

describe('JSON', () => {
  const job = { title: 'Welder', company_name: 'Acme', location: { name: 'Hull' }, content: '<p>Weld.</p>' }
  const expected = { title: 'Welder', company: 'Acme', location: 'Hull', description: 'Weld.' }

  test("a script's state counts for the job that the page names", () => {
    const state = { similar: [{ ...job, title: 'Cook', company_name: 'Birch' }], job }
    const html = `<title>Welder</title><script>window.state = ${JSON.stringify(state)};</script>`
    expect(fromHtml(html, RULES)[0]).toMatchObject(expected)
  })

  test('pay is read from a summary', () => {
    const [record] = fromJson({ ...job, salarySummary: '€40K – €50K • Equity' }, RULES)
    expect(record).toMatchObject({ salaryMin: 40000, salaryMax: 50000 })
  })

  test('a response, and the entries of one', () => {
    expect(fromJson({ job }, RULES)).toMatchObject([expected])
    expect(fromJson({ jobs: [job, job] }, { ...RULES, each: 'jobs' })).toMatchObject([expected, expected])
    expect(filled(fromJson({ name: 'Ann', company: 'Acme', location: 'Hull' }, RULES)[0])).toEqual([])
  })
})
