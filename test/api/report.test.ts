import { v7 as uuid } from 'uuid'
import { expect, test } from 'vitest'
import { useApi } from './harness.ts'
import { at, seedJob, seedPage, seedRequest } from './seeds.ts'

const api = useApi()
const ROBOTS = 'User-agent: *\nDisallow: /\n\nUser-agent: Treadlight\nDisallow: /private\nCrawl-delay: 1\n'

async function seedRobots(origin) {
  const file = { kind: 'robots', origin, http_status: 200, verdict: 'rules', sha256: 'ab12', text: ROBOTS }
  const times = { first_seen_at: at(0), last_seen_at: at(0), expires_at: at(0) }
  return (await api.insert('site_files', { id: uuid(), ...file, ...times })).id
}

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
  await plant('pause', 13_900, { waited_ms: 5000 })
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
     from generate_series(1, 10001) n`,
    [id, at(0)],
  )
  const [host] = (await api.get(`/jobs/${id}/report`)).hosts
  expect(host).toMatchObject({ requests: 10_001, breachCount: 10_000, uncheckedRequests: 10_001 })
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
})
