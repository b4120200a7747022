import { expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'

const api = useApi()

const CALLS = [
  ['GET', '/healthz'],
  ['GET', '/jobs'],
  ['POST', '/robots/check', { robotsTxt: '', url: '/' }],
  ['POST', '/extract', { html: '<b>1</b>', extract: { fields: { bold: 'b' } } }],
  ['POST', '/jobs', { urls: ['shop.example'] }],
  ['PUT', '/hosts/shop.example/policy', {}],
  ['POST', '/hosts/shop.example/unblock'],
  ['DELETE', '/snapshots?host=shop.example'],
]

async function statuses(client, headers) {
  const seen = []
  for (const [method, url, body] of CALLS)
    seen.push((await client.send(method, url, body, headers)).statusCode)
  return seen
}

const bearing = (key) => ({ authorization: `Bearer ${key}`, host: 'crawler.example' })

test('each kind of key opens its own calls', async () => {
  const keyed = await api.variant({ settings: { readKeys: ['r'], apiKeys: ['w1', 'w2'], adminKeys: ['a'] } })
  expect(await statuses(keyed, {})).toEqual([200, 401, 401, 401, 401, 401, 401, 401])
  expect(await statuses(keyed, bearing('w'))).toEqual([200, 401, 401, 401, 401, 401, 401, 401])
  expect(await statuses(keyed, bearing('r'))).toEqual([200, 200, 200, 200, 403, 403, 403, 403])
  expect(await statuses(keyed, bearing('w2'))).toEqual([200, 200, 200, 200, 202, 403, 403, 403])
  expect(await statuses(keyed, bearing('a'))).toEqual([200, 200, 200, 200, 202, 200, 200, 204])
})

test('without admin keys an ordinary key does everything', async () => {
  const keyed = await api.variant({ settings: { apiKeys: ['w'] } })
  expect(await statuses(keyed, { authorization: 'bearer w' })).toEqual([
    200, 200, 200, 200, 202, 200, 200, 204,
  ])
  const refused = await keyed.send('GET', '/metrics')
  expect(problem(refused, 401)).toContain('Authorization: Bearer')
  expect(refused.headers['www-authenticate']).toBe('Bearer')
  expect((await keyed.send('GET', '/openapi.json')).statusCode).toBe(200)
})

test.each([
  [{ host: 'localhost:3000' }, 200],
  [{ host: '[::1]:3000' }, 200],
  [{ host: '127.0.0.1:3000', origin: 'http://localhost:5173' }, 200],
  [{ host: 'crawler.example' }, 403],
  [{ host: 'localhost.crawler.example' }, 403],
  [{ host: '127.0.0.1.crawler.example' }, 403],
  [{ host: 'localhost', origin: 'https://shop.example' }, 403],
  [{ host: 'localhost', origin: 'null' }, 403],
])('without keys, %j gets %i', async (headers, status) => {
  expect((await api.send('GET', '/jobs', undefined, headers)).statusCode).toBe(status)
})

test('a caller can ask what its key may do', async () => {
  const keyed = await api.variant({ settings: { readKeys: ['r'], apiKeys: ['w'], adminKeys: ['a'] } })
  for (const [key, level] of Object.entries({ r: 'read', w: 'write', a: 'admin' })) {
    const reply = await keyed.send('GET', '/access', undefined, bearing(key))
    expect(reply.json()).toEqual({ level, needsKey: true })
  }
  expect((await keyed.send('GET', '/access')).statusCode).toBe(401)
  expect(await api.get('/access')).toEqual({ level: 'admin', needsKey: false })
})
