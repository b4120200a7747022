import { generateKeyPairSync } from 'node:crypto'
import { chmodSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { readSettings } from '../../apps/service/read-settings.ts'
import { scratchFolder, treadlight } from '../cli/command.ts'
import { makeCertificate } from '../core/http/sites.ts'
import { fileWith, pemOf } from './verifier.ts'

const KEY = 'TREADLIGHT_SIGNING_KEY_FILE'
const STANDBY = 'TREADLIGHT_STANDBY_KEY_FILE'
const AGENT = 'TREADLIGHT_SIGNATURE_AGENT'
const FORM = 'TREADLIGHT_SIGNATURE_AGENT_FORM'
const { privateKey, publicKey } = generateKeyPairSync('ed25519')
const pem = pemOf(privateKey)
const pemBody = pem.split('\n')[1]!
const jwk = privateKey.export({ format: 'jwk' })
const publicPem = publicKey.export({ type: 'spki', format: 'pem' }).toString()

const read = (env = {}) =>
  readSettings(
    {
      [KEY]: fileWith(pem),
      [AGENT]: 'https://bot.example',
      TREADLIGHT_CONTACT_URL: 'https://bot.example',
      ...env,
    },
    'serve',
  )

function expectRefusal(env: object, name: string, cause: string) {
  expect(() => read(env)).toThrow(name)
  expect(() => read(env)).toThrow(cause)
  for (const secret of [pemBody.slice(24, 40), jwk.d!.slice(0, 16), btoa(pem).slice(70, 90)])
    expect(() => read(env)).not.toThrow(secret)
}

test.each([
  ['as written', pem],
  ['from a Windows editor', `\uFEFF${pem.replaceAll('\n', '\r\n')}`],
  ['after its public key', publicPem + pem],
])('a key is read %s, and cannot be printed', (_, content) => {
  const { settings, warnings } = read({ [KEY]: fileWith(content) })
  expect([settings.signing!.key.publicKey, settings.signing!.agentForm, warnings]).toEqual([
    jwk.x,
    'dictionary',
    [],
  ])
  const printed = JSON.stringify(settings) + inspect(settings, { depth: null, showHidden: true })
  for (const secret of [pemBody, jwk.d!]) expect(printed).not.toContain(secret)
})

test.each([
  ['a public key', () => fileWith(publicPem)],
  ['type RSA', () => fileWith(pemOf(generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey))],
  ['type X25519', () => fileWith(pemOf(generateKeyPairSync('x25519').privateKey))],
  [
    'encrypted',
    () =>
      fileWith(
        privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'word' }),
      ),
  ],
  ['OpenSSH', () => fileWith(pem.replaceAll('PRIVATE', 'OPENSSH PRIVATE').replace('MC4C', 'b3Bl'))],
  ['a certificate', () => fileWith(makeCertificate('bot.example').cert)],
  ['a JWK', () => fileWith(JSON.stringify(jwk))],
  ['damaged', () => fileWith(pem.slice(0, 80))],
  ['no private key in PEM', () => fileWith(privateKey.export({ type: 'pkcs8', format: 'der' }))],
  ['empty', () => fileWith('')],
  ['too large', () => fileWith(pem.repeat(10_000))],
  ['a folder', scratchFolder],
  ['not a regular file', () => '/dev/zero'],
  ['ENOTDIR', () => join(fileWith(), 'key.pem')],
  ['does not exist', () => jwk.d],
  ['a key itself', () => pem],
  ['a key itself', () => pemBody],
  ['a key itself', () => btoa(pem)],
  ['a key itself', () => JSON.stringify(jwk)],
])('a bad key is refused, and not shown: %s', (cause, given) => {
  for (const name of [KEY, STANDBY]) expectRefusal({ [name]: given() }, name, cause)
})

test('a key that the service may not read is refused', () => {
  const file = fileWith()
  chmodSync(file, 0)
  // Root may read any file.
  const user = process.geteuid!()
  if (user === 0) process.seteuid!(65_534)
  try {
    expectRefusal({ [KEY]: file }, KEY, 'permission is denied')
  } finally {
    process.seteuid!(user)
  }
})

test('a key that everyone can read is warned of', () => {
  const file = fileWith()
  chmodSync(file, 0o644)
  expect(read({ [KEY]: file }).warnings).toEqual([expect.stringContaining('chmod 600')])
})

test.each([
  ['HTTPS://Bot.Example/', 'https://bot.example'],
  ['"https://bot.example:443" ', 'https://bot.example'],
  ['https://bot.example:8443//', 'https://bot.example:8443'],
  ['https://bot.example/.well-known/http-message-signatures-directory', 'https://bot.example'],
  ['https://bücher.example', 'https://xn--bcher-kva.example'],
])('the agent %s is %s', (typed, origin) => {
  expect(read({ [AGENT]: typed }).settings.signing!.agent).toBe(origin)
})

test.each([
  ['is needed', ''],
  ['must start with https://', 'http://bot.example'],
  ['must start with https://', 'bot.example'],
  ['must start with https://', pem],
  ['not a URL', 'https://bot example'],
  ['a login', `https://user:${jwk.d}@bot.example`],
  ['a path', 'https://company.example/bot'],
  ['a query', 'https://bot.example/?a'],
])('a bad agent is refused: %s', (cause, typed) => {
  expectRefusal({ [AGENT]: typed }, AGENT, cause)
})

test('settings that do not fit together are refused', () => {
  expectRefusal({ [KEY]: '' }, AGENT, `without ${KEY}`)
  expectRefusal({ [KEY]: '', [AGENT]: '', [STANDBY]: fileWith() }, STANDBY, `without ${KEY}`)
  expectRefusal({ [STANDBY]: fileWith(pem) }, STANDBY, 'the same key')
  expectRefusal({ [FORM]: 'old' }, FORM, 'dictionary, dictionary-origin, string')
})

test('an older form and a standby key can be set', () => {
  const { signing } = read({ [FORM]: 'String', [KEY]: fileWith(), [STANDBY]: fileWith(pem) }).settings
  expect(signing).toMatchObject({ agentForm: 'string', standbyKey: { publicKey: jwk.x } })
})

describe('keygen', () => {
  test('writes a key that only its owner can read, and never overwrites it', async () => {
    const file = join(scratchFolder(), 'new.pem')
    const { code, stdout } = await treadlight(['keygen', file])
    const written = readFileSync(file, 'utf8')
    expect([code, statSync(file).mode & 0o777]).toEqual([0, 0o600])
    expect(stdout).toContain(`${KEY}=${file}`)
    expect(stdout).toContain(read({ [KEY]: file }).settings.signing!.key.id)
    expect(stdout).not.toContain(written.split('\n')[1])

    expect(await treadlight(['keygen', file])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('exists already'),
    })
    expect(readFileSync(file, 'utf8')).toBe(written)
  })

  test.each([
    ['absent/key.pem', 'no such file or folder'],
    ['-', 'never printed'],
  ])('says why it cannot write to %s', async (file, cause) => {
    expect(await treadlight(['keygen', file])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })
})
