import { hash } from 'node:crypto'
import { v7 as uuid } from 'uuid'
import { hostOf } from '../../apps/core/host-name.ts'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'
import { hasEnded } from '../../apps/core/jobs/outcomes.ts'
import { keyOf } from '../../apps/core/keys.ts'
import { packBody } from '../../apps/core/reading/packing.ts'
import { SETTINGS } from './harness.ts'

export const NOON = Date.UTC(2026, 2, 1, 12)

export const at = (ms) => new Date(NOON + ms)

export async function seedJob(api, request = {}, columns = {}) {
  const { name, series, spec } = jobInputOf({ urls: ['https://shop.example/'], ...request }, SETTINGS)
  const row = { id: uuid(), name, series, spec, status: 'completed', created_at: at(0), ...columns }
  return (await api.insert('jobs', { ...row, finished_at: hasEnded(row.status) ? at(0) : null })).id
}

export async function seedPage(api, jobId, url, columns = {}) {
  const answered = columns.outcome ? {} : { outcome: 'fetched', http_status: 200, fetched_at: at(0) }
  const page = {
    job_id: jobId,
    url,
    url_key: keyOf(url),
    host: hostOf(url),
    depth: 0,
    ...answered,
    ...columns,
  }
  await api.insert('pages', page)
  for (const counter of [page.outcome, page.change].filter(Boolean)) {
    await api.query(`update jobs set "${counter}" = "${counter}" + 1 where id = $1`, [jobId])
  }
  await api.query(
    `insert into job_hosts (job_id, host, cap, ${page.outcome}) values ($1, $2, 1000, 1)
     on conflict (job_id, host) do update set ${page.outcome} = job_hosts.${page.outcome} + 1`,
    [jobId, page.host],
  )
}

export async function seedSnapshot(api, url, body, columns = {}) {
  const bytes = Buffer.from(body)
  const packed = packBody(bytes)
  const digest = hash('sha256', bytes)
  await api.query(
    'insert into bodies (hash, codec, size, bytes) values ($1, $2, $3, $4) on conflict do nothing',
    [digest, packed.codec, bytes.length, Buffer.from(packed.bytes)],
  )
  const snapshot = await api.insert('snapshots', {
    id: uuid(),
    url,
    url_key: keyOf(url),
    host: hostOf(url),
    variant: keyOf('plain'),
    body_hash: digest,
    charset: 'UTF-8',
    headers: { 'content-type': 'text/html' },
    first_seen_at: at(0),
    last_seen_at: at(0),
    ...columns,
  })
  return snapshot.id
}

export function seedRequest(api, jobId, url, startMs, columns = {}) {
  return api.insert('requests', {
    id: uuid(),
    job_id: jobId,
    host: hostOf(url),
    kind: 'page',
    url,
    user_agent: 'Treadlight/0.0.9',
    started_at: at(startMs),
    duration_ms: 100,
    http_status: 200,
    bytes: 500,
    wait_reason: 'floor',
    required_ms: 1000,
    ...columns,
  })
}
