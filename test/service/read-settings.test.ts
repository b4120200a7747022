import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { SERVICE_VARIABLES } from '../../apps/service/misspelt-variables.ts'
import { readSettings } from '../../apps/service/read-settings.ts'
import { packagePath, VERSION } from '../../apps/core/package-root.ts'

const STACK = {
  DATABASE_URL: 'postgresql://user@/db?host=/run/postgresql',
  REDIS_URL: 'rediss://:pw@cache.example',
}
const CONTACT = { TREADLIGHT_CONTACT_URL: 'https://company.example/@crawler' }

test('empty variables give the defaults, and a warning that there is no contact', () => {
  const { settings, warnings } = readSettings(
    Object.fromEntries(SERVICE_VARIABLES.map((name) => [name, ' '])),
    'serve',
  )
  expect(settings).toMatchObject({
    port: 3000,
    bind: '127.0.0.1',
    databaseUrl: undefined,
    dataDir: resolve('data'),
    apiKeys: [],
    userAgent: `Treadlight/${VERSION}`,
    productToken: 'Treadlight',
    minDelayMs: 1000,
    retainDays: undefined,
    retainHistoryDays: undefined,
    concurrency: 512,
    logLevel: 'info',
  })
  expect(warnings).toEqual([expect.stringContaining('TREADLIGHT_CONTACT_URL')])
})

test('values are read as people type them', () => {
  const env = {
    ...STACK,
    ...CONTACT,
    TREADLIGHT_BIND: '[::]',
    TREADLIGHT_API_KEYS: 'one, two,',
    TREADLIGHT_USER_AGENT: '"Edge-Prices/2.0"\r',
    TREADLIGHT_MIN_DELAY_MS: '0',
    TREADLIGHT_ALLOW_NETWORKS: '10.0.0.0/8, 127.0.0.1',
    TREADLIGHT_LOG_LEVEL: 'WARNING',
    TREADLIGHT_CHROMIUM_PATH: process.execPath,
  }
  expect(readSettings(env, 'api').settings).toMatchObject({
    bind: '::',
    apiKeys: ['one', 'two'],
    userAgent: 'Edge-Prices/2.0 (+https://company.example/@crawler)',
    productToken: 'Edge-Prices',
    minDelayMs: 0,
    allowNetworks: ['10.0.0.0/8', '127.0.0.1/32'],
    webhookAllowNetworks: [],
    logLevel: 'warn',
    chromiumPath: process.execPath,
  })
})

test.each([
  ['PORT', '70000'],
  ['TREADLIGHT_BIND', '0.0.0.0'],
  ['TREADLIGHT_BIND', 'localhost:3000'],
  ['DATABASE_URL', 'postgres://user:se/cret@host/db'],
  ['REDIS_URL', 'localhost:6379'],
  ['TREADLIGHT_API_KEYS', 'one two'],
  ['TREADLIGHT_USER_AGENT', 'Mozilla/5.0 (compatible; Bot)'],
  ['TREADLIGHT_USER_AGENT', 'Bot/1 (team@company.example)'],
  ['TREADLIGHT_USER_AGENT', 'Bot\nX: 1'],
  ['TREADLIGHT_CONTACT_URL', 'mailto:team@company.example'],
  ['TREADLIGHT_CONTACT_URL', 'https://user:cret@company.example/'],
  ['TREADLIGHT_MIN_DELAY_MS', '1s'],
  ['TREADLIGHT_WEBHOOK_ALLOW_NETWORKS', 'intranet'],
  ['TREADLIGHT_PROXY_URL', 'socks5://proxy.example'],
  ['TREADLIGHT_RETAIN_DAYS', '0'],
  ['TREADLIGHT_CHROMIUM_PATH', '/'],
  ['TREADLIGHT_LOG_LEVEL', 'loud'],
])('%s=%j is refused by name', (name, value) => {
  const read = () => readSettings({ [name]: value }, 'serve')
  expect(read).toThrow(name)
  expect(read).not.toThrow('cret')
})

test('api and worker need both servers, and a worker needs no key', () => {
  expect(() => readSettings({ DATABASE_URL: STACK.DATABASE_URL }, 'api')).toThrow('Set REDIS_URL,')
  expect(readSettings({ ...STACK, ...CONTACT, TREADLIGHT_BIND: '0.0.0.0' }, 'worker').warnings).toEqual([])
})

test('a key cannot be both for reading only and for writing', () => {
  expect(() => readSettings({ TREADLIGHT_API_KEYS: 'k', TREADLIGHT_READ_KEYS: 'k' }, 'serve')).toThrow(
    'one list',
  )
})

test("a misspelt variable is warned of, and the client's are not", () => {
  const env = {
    ...CONTACT,
    TREADLIGHT_MIN_DELAY: '5000',
    TREADLIGHT_PORT: '1',
    TREADLIGHT_URL: 'x',
    TREADLIGHT_API_KEY: 'x',
  }
  expect(readSettings(env, 'serve').warnings).toEqual([
    expect.stringContaining('Did you mean TREADLIGHT_MIN_DELAY_MS?'),
    expect.stringContaining('Did you mean PORT?'),
  ])
})

test('every variable is documented', () => {
  const page = readFileSync(packagePath('docs/configuration.md'), 'utf8')
  expect(SERVICE_VARIABLES.filter((name) => !page.includes(`\`${name}\``))).toEqual([])
})
