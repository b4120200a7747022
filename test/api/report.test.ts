import { v7 as uuid } from 'uuid'
import { describe, expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'
import { at, seedJob, seedPage, seedRequest } from './seeds.ts'

const api = useApi()
const ROBOTS = 'User-agent: *\nDisallow: /\n\nUser-agent: Treadlight\nDisallow: /private\nCrawl-delay: 1\n'

async function seedRobots(origin, text = ROBOTS) {
  const file = { kind: 'robots', origin, http_status: 200, verdict: 'rules', sha256: 'ab12', text }
  const times = { first_seen_at: at(0), last_seen_at: at(0), expires_at: at(0) }
  return (await api.insert('site_files', { id: uuid(), ...file, ...times })).id
}

async function seedLane(name, hosts) {
  const key = uuid()
  await api.query('insert into shared_lanes values ($1, $2, $3)', [key, name, hosts])
  return key
}

const breachesOf = ({ hosts }) =>
  hosts.flatMap(({ breaches }) => breaches.map(({ kind, url }) => `${kind} ${url.slice('https://'.length)}`))
const iso = (ms) => at(ms).toISOString()

test('a polite job is reported clean, with what it met', async () => {
  const id = await seedJob(api, { personalData: 'keep', legalBasis: 'A contract', purpose: 'search' })
  const site = 'https://calm.example'
  const robots_id = await seedRobots(site)
  await seedRequest(api, id, `${site}/robots.txt`, 0, { kind: 'robots', required_ms: 500 })
  await seedRequest(api, id, `${site}/a`, 1099, { robots_id, http_status: 429, hold_ms: 5000 })
  await seedRequest(api, id, `${site}/a`, 6500, { robots_id, http_status: 304, bytes: 0, saved_bytes: 9000 })
  await seedRequest(api, id, `${site}/b`, 8000, { robots_id, error: 'wall' })
  for (const code of ['robots_disallowed', 'login_required', 'rights_reserved']) {
    await seedPage(api, id, `${site}/${code}`, {
      outcome: 'skipped',
      reason_code: code,
      reason_message: 'No.',
    })
  }
  await seedPage(api, id, 'https://unasked.example/', { outcome: 'skipped', reason_code: 'do_not_crawl' })
  const removed = { emails: 3, phones: 1, persons: 0, selected: 0 }
  const notes = { robotsIds: [robots_id], removed, licence: 'Agreement 7', terms: { verdict: 'allows' } }
  await api.query("update job_hosts set notes = $1 where host = 'calm.example'", [notes])

  const report = await api.get(`/jobs/${id}/report`)
  expect(report).toMatchObject({
    userAgent: 'Treadlight/0.0.9',
    purpose: 'search',
    originalsKept: true,
    breachCount: 0,
  })
  expect(report.hosts).toMatchObject([
    {
      host: 'calm.example',
      requests: 4,
      shortestPauseMs: 999,
      requiredPauseMs: 1000,
      checkedRequests: 3,
      robots: [{ id: robots_id, sha256: 'ab12', crawlDelayMs: 1000, disallows: ['Disallow: /private'] }],
      refusals: [{ httpStatus: 429, holdMs: 5000, waitedMs: 5301 }],
      closedByRobots: 1,
      logins: 1,
      rightsReserved: 1,
      walls: 1,
      savedBytes: 9000,
      personalDataRemoved: removed,
      licence: 'Agreement 7',
      terms: { verdict: 'allows' },
    },
    { host: 'unasked.example', requests: 0, shortestPauseMs: null, omissions: [{ code: 'do_not_crawl' }] },
  ])
  expect((await api.get(`/robots/versions/${robots_id}`)).text).toBe(ROBOTS)
})

test("planted breaches are reported, also against another job's requests", async () => {
  const [id, other] = [await seedJob(api), await seedJob(api)]
  const site = 'https://rushed.example'
  const robots_id = await seedRobots(site)
  const plant = (path, start, columns) =>
    seedRequest(api, id, `${site}/${path}`, start, { robots_id, ...columns })
  await seedRequest(api, other, `${site}/refused`, 0, { http_status: 503, hold_ms: 9000 })
  await seedRequest(api, other, `${site}/not-ours`, 200)
  await plant('hold', 5000)
  await seedRequest(api, other, `${site}/long`, 10_000, { duration_ms: 3000 })
  await plant('overlap', 12_000)
  await plant('pause', 13_900, { waited_ms: 5000, spacing_ms: 15_000 })
  await plant('spacing', 20_000, { spacing_ms: 15_000 })
  await plant('private', 40_000, { spacing_ms: 15_000 })

  const [host] = (await api.get(`/jobs/${id}/report`)).hosts
  expect(host.breaches.map(({ kind, url }) => `${kind} ${new URL(url).pathname}`)).toEqual([
    'hold /hold',
    'overlap /overlap',
    'pause /pause',
    'spacing /spacing',
    'robots /private',
  ])
  expect(host).toMatchObject({ requests: 5, overlaps: 1, shortestPauseMs: -1000 })
  expect((await api.send('GET', `/jobs/${id}/report?format=html`)).body).toContain('5 breaches in 5 requests')
})

test('a long log is read to its end', async () => {
  const id = await seedJob(api)
  await api.query(
    `insert into requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, bytes, wait_reason, required_ms)
     select gen_random_uuid(), $1, 'long.example', 'page', 'https://long.example/', 'Treadlight',
       $2::timestamptz + n * interval '0.500001 s', 10, 1, 'floor', 1000
     from generate_series(1, 20001) n`,
    [id, at(0)],
  )
  const [host] = (await api.get(`/jobs/${id}/report`)).hosts
  expect(host).toMatchObject({ requests: 20_001, breachCount: 20_000, uncheckedRequests: 20_001 })
  expect(host.breaches).toHaveLength(20)
})

test('crawled text stays text in the printed report', async () => {
  const markup = '</title><script>alert(1)</script>'
  const id = await seedJob(api, { name: markup })
  await seedPage(api, id, 'https://sly.example/', {
    outcome: 'failed',
    reason_code: 'wall',
    reason_message: markup,
  })
  const { body, headers } = await api.send('GET', `/jobs/${id}/report?format=html`)
  expect(body).not.toContain('<script')
  expect(body).toContain('&lt;script&gt;')
  expect(headers['content-security-policy']).toContain("default-src 'none'")

  const kept = await seedJob(api, { name: markup, personalData: 'keep', legalBasis: markup })
  const lane_key = await seedLane(markup, ['sly.example', 'slyer.example'])
  const post = { method: 'POST', posted: [markup], user_agent: markup, lane_key, http_status: 500 }
  await seedRequest(api, kept, `https://sly.example/${markup}`, 0, post)
  const page = await api.send('GET', `/report?format=html&after=${encodeURIComponent('s<script>')}`)
  expect(page.body).not.toContain('<script')
  expect(page.body).toContain('Legal basis: &lt;/title&gt;&lt;script&gt;')
  expect(page.headers['content-security-policy']).toBe(headers['content-security-policy'])
})

describe('the report across jobs', () => {
  test('takes a host and times as people type them, and checks the first request against those before', async () => {
    const [first, second] = [await seedJob(api), await seedJob(api)]
    const site = 'https://window.example'
    await seedRequest(api, first, `${site}/refused`, 0, { http_status: 429, hold_ms: 9000 })
    await seedRequest(api, first, `${site}/before`, 4500, { spacing_ms: 20_000 })
    await seedRequest(api, second, `${site}/first`, 5000)
    await seedRequest(api, first, `${site}/last`, 10_000, { spacing_ms: 20_000 })
    await seedRequest(api, second, `${site}/after`, 10_001)

    for (const host of ['window.example', 'WWW.Window.Example:8443', 'http://window.example/a?b#c']) {
      const report = await api.get(
        `/report?host=${encodeURIComponent(host)}&from=${iso(5000)}&to=${iso(10_000)}`,
      )
      expect(report).toMatchObject({ host: 'window.example', requests: 2, logWholeSince: null })
      expect(breachesOf(report)).toEqual([
        'pause window.example/first',
        'hold window.example/first',
        'spacing window.example/last',
      ])
    }
    expect((await api.get('/report?host=window.example&from=2026-03-01&to=2026-03-01')).requests).toBe(5)
  })

  test('refuses what it cannot read', async () => {
    const refusal = async (query) => problem(await api.send('GET', `/report?${query}`), 400)
    expect(await refusal('from=2026-03-02&to=2026-03-01')).toContain('from is later than to')
    expect(await refusal('to=yesterday')).toContain('ISO 8601')
    expect(await refusal('host=two%20words')).toContain('host must be a name')
  })

  test('says that a host got nothing', async () => {
    await seedRequest(api, null, 'https://idle.example/', 0)
    for (const query of ['host=idle.example&from=2026-03-02', 'host=never.example']) {
      expect(await api.get(`/report?${query}`)).toMatchObject({
        warnings: [],
        hosts: [{ requests: 0, renderedPages: 0, uses: [], personalDataRemoved: { emails: 0 } }],
      })
      expect((await api.send('GET', `/report?${query}&format=html`)).body).toContain('none in this period')
    }
    expect(await api.get('/report?to=2020-01-01')).toMatchObject({ requests: 0, hosts: [] })
  })

  test('checks a lane as one, with the hosts that it had at the time', async () => {
    const [id, other] = [await seedJob(api), await seedJob(api)]
    const [a, b, c] = ['a', 'b', 'c'].map((name) => `${name}.lane.example`)
    const [ab, ac] = [await seedLane('server', [a, b]), await seedLane('server', [a, c])]
    const send = (host, path, start, lane_key, columns = {}) =>
      seedRequest(api, host === a ? id : other, `https://${host}/${path}`, start, { lane_key, ...columns })
    await send(b, 'alone', 0, null)
    await send(a, 'alone', 50, null)
    await send(b, 'long', 10_000, ab, { duration_ms: 3000 })
    await send(a, 'overlap', 12_000, ab)
    await send(b, 'refused', 20_000, ab, { http_status: 429, hold_ms: 60_000 })
    await send(a, 'both', 20_500, ab)
    // b takes its hold out of the lane, and c brings one in.
    await send(c, 'refused', 25_000, null, { http_status: 429, hold_ms: 10_000 })
    await send(a, 'free', 27_000, null)
    await send(a, 'hold', 30_000, ac)
    await send(a, 'refused', 40_000, ac, { http_status: 503 })
    await send(c, 'next', 42_100, ac)
    await send(a, 'last', 50_000, ac)

    for (const report of [await api.get(`/report?host=${a}`), await api.get(`/jobs/${id}/report`)]) {
      expect(breachesOf(report)).toEqual([
        `overlap ${a}/overlap`,
        `pause ${a}/both`,
        `hold ${a}/both`,
        `hold ${a}/hold`,
      ])
      expect(report.hosts).toMatchObject([
        { requests: 7, sharedLanes: [{ hosts: [a, b] }, { hosts: [a, c] }], refusals: [{ waitedMs: 2000 }] },
      ])
      expect(report.hosts[0].breaches[0].message).toContain(`at ${b}, which shared its lane`)
    }
    expect(breachesOf(await api.get(`/report?host=${a}&from=${iso(30_000)}`))).toEqual([`hold ${a}/hold`])
  })

  test('finds what any kind of robots.txt line closes', async () => {
    const site = 'https://lines.example'
    const lines = ['/a.b', '/*.pdf$', '/*?next=/x', '/caf%C3%A9', '/~me', '/$', '/shop/*/edit', '/open']
    const text = `User-agent: *\nAllow: /open/door\n${lines.map((line) => `Disallow: ${line}\n`).join('')}`
    const robots_id = await seedRobots(site, text)
    const closed = ['/a.b/c', '/x/y.pdf', '/p?next=%2Fx', '/caf%c3%a9', '/%7Eme', '/', '/shop/1/edit']
    const open = ['/axb', '/y.pdfs', '/shop/1', '/open/door', '/else']
    for (const [nth, path] of [...closed, ...open].entries())
      await seedRequest(api, null, site + path, nth * 2000, { robots_id })
    expect(breachesOf(await api.get('/report?host=lines.example'))).toEqual(
      closed.map((path) => `robots lines.example${path}`),
    )
  })

  test('counts only what it can where an earlier release logged some requests', async () => {
    await seedRequest(api, null, 'https://mixed.example/', 0)
    await seedRequest(api, null, 'https://mixed.example/', 5000, { removed: { emails: 2 } })
    expect(await api.get('/report?host=mixed.example')).toMatchObject({
      warnings: [{ code: 'older_requests' }],
      hosts: [{ olderRequests: 1, personalDataRemoved: { emails: 2, phones: 0 } }],
    })
  })

  test('stays short with many jobs and legal bases, and counts them all', async () => {
    for (let nth = 0; nth < 45; nth++) {
      const id = await seedJob(api, { personalData: 'keep', legalBasis: `Contract ${nth}` })
      await seedRequest(api, id, 'https://busy.example/', nth * 2000)
    }
    const [{ uses }] = (await api.get('/report?host=busy.example')).hosts
    expect(uses).toHaveLength(21)
    expect(uses.at(-1)).toMatchObject({
      personalData: 'keep',
      legalBasis: null,
      requests: 25,
      hasMoreJobs: true,
    })
  })

  test('lists named jobs before the others, however late they came', async () => {
    const names = [...Array(20).fill(undefined), 'Late', 'Later']
    for (const [nth, name] of names.entries())
      await seedRequest(api, await seedJob(api, { name }), 'https://crowded.example/', nth * 2000)
    const [{ uses }] = (await api.get('/report?host=crowded.example')).hosts
    expect(uses[0].jobs.map(({ name }) => name)).toEqual(['Late', 'Later', ...Array(18).fill(null)])
    expect(uses).toMatchObject([{ requests: 22, scrapes: 0, hasMoreJobs: true }])
  })

  test('counts a scrape once at each host, also where its requests are far apart', async () => {
    await api.query(
      `insert into requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, bytes, wait_reason,
                             required_ms, scrape_use)
       select gen_random_uuid(), md5((n / 2 % 10000)::text)::uuid, 's' || n % 2 || '.example', 'page', 'https://s.example/',
         'Treadlight', '2029-01-01Z'::timestamptz + n * interval '1 s', 10, 1, 'floor', 1000, $1
       from generate_series(0, 24999) n`,
      [{ purpose: 'analysis', personalData: 'redact' }],
    )
    const uses = [{ requests: 12_500, scrapes: 10_000, jobs: [] }]
    expect((await api.get('/report?from=2029-01-01&to=2029-01-02')).hosts).toMatchObject([{ uses }, { uses }])
  })

  test('lists a thousand hosts at a time, says so, and sees a lane across the break', async () => {
    const lane = await seedLane('ends', ['h1000.example', 'h2001.example'])
    await api.query(
      `insert into requests (id, host, kind, url, user_agent, started_at, duration_ms, bytes, wait_reason, required_ms,
                             removed, lane_key)
       select gen_random_uuid(), 'h' || n || '.example', 'page', 'https://h' || n || '.example/', 'Treadlight',
         '2030-01-01Z'::timestamptz + nth * interval '10 s' - n * interval '0.5 ms', 10, 1, 'floor', 1000, '{}',
         case when n in (1000, 2001) then $1::uuid end
       from generate_series(1000, 2001) n, generate_series(1, 21) nth`,
      [lane],
    )
    const first = await api.get('/report?from=2030-01-01')
    expect(first).toMatchObject({
      requests: 21_000,
      breachCount: 21,
      nextAfter: 'h1999.example',
      warnings: [{ code: 'hosts_left_out' }],
    })
    expect(await api.get(`/report?from=2030-01-01&after=${first.nextAfter}`)).toMatchObject({
      requests: 42,
      nextAfter: null,
      warnings: [{ code: 'hosts_left_out' }],
      hosts: [{ host: 'h2000.example' }, { host: 'h2001.example' }],
    })
  })
})
