import { createPrivateKey, generateKeyPairSync } from 'node:crypto'
import { parseDictionary } from 'structured-headers'
import { describe, expect, test } from 'vitest'
import { signatureHeaders, signingKeyOf } from '../../apps/core/http/message-signature.ts'
import {
  DIRECTORY_PATH,
  signedDirectory,
  signRequest,
  type Signing,
} from '../../apps/core/http/web-bot-auth.ts'
import { isSignedBy } from './verifier.ts'

// The public test key of RFC 9421, B.1.4, by A. Backman, J. Richer and M. Sporny.
const key = signingKeyOf(
  createPrivateKey({
    format: 'jwk',
    key: {
      kty: 'OKP',
      crv: 'Ed25519',
      d: 'n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU',
      x: 'JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs',
    },
  }),
)
const agent = 'https://signature-agent.test'
const signing: Signing = { key, standbyKey: undefined, agent, agentForm: 'dictionary' }
const { keys } = JSON.parse(signedDirectory(signing, 0).body.toString())
const parametersIn = (headers: Record<string, string>) =>
  Object.fromEntries(parseDictionary(headers['signature-input']!).get('sig1')![1])

// The values are from appendix E.2 of draft-ietf-webbotauth-httpsig-protocol, by T. Meunier and S. Major (IETF Trust).
describe("the draft's test vectors", () => {
  const created = 1_735_689_600
  const keyid = 'poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U'

  test.each([
    {
      form: 'a dictionary',
      member: { key: 'sig2' },
      expires: 4_889_289_600,
      nonce: 'n9p433xm+NJ3ph3upfBIGmsuwHw387YV7Q/F+6BSpGCVjYCqQw6rznNA8PVVLySrAWsv0hQtFioQb6E1YsauiA==',
      expected: 'CGokAoY/FrPpyuzTe1Fb2kLTAH9Idw6qSFd1+D77r1firsMRCxeuLu5e6O+ek3zQgDMAzjiXtLVfqE00xnABCQ==',
    },
    {
      form: 'a string',
      member: undefined,
      expires: 1_735_693_200,
      nonce: 'e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg==',
      expected: 'jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA==',
    },
  ])('a request with the agent as $form', ({ member, expires, nonce, expected }) => {
    const components = [
      { name: '@authority', value: 'example.com' },
      { name: 'signature-agent', parameters: member, value: `"${agent}"` },
    ]
    const parameters = { created, keyid: key.id, alg: 'ed25519', expires, nonce, tag: 'web-bot-auth' }
    expect(signatureHeaders([{ label: 'sig2', key, components, parameters }]).signature).toBe(
      `sig2=:${expected}:`,
    )
  })

  test('the directory', () => {
    const digest = 'sha-256=:CADMT2aBdV/rqQr/NIru64ERQkCobVvllA4V0fLFDu0=:'
    expect(signedDirectory(signing, 0).headers['content-digest']).toBe(digest)
    const components = [
      { name: '@authority', parameters: { req: true }, value: 'signature-agent.test' },
      { name: 'content-digest', value: digest },
    ]
    const parameters = { created, expires: 4_889_289_600, keyid, tag: 'http-message-signatures-directory' }
    expect(signatureHeaders([{ label: 'binding', key, components, parameters }]).signature).toBe(
      'binding=:l6P8R67tm3kujAxbHWio7ll01qrEZ0dKD/WWlGhNYEmTnFZM8Wt0VQ9zqGfvo7T/UMkBxsigzChM1Gpz7gOVBg==:',
    )
  })
})

test.each([
  ['dictionary', `sig1="${agent}${DIRECTORY_PATH}"`, '"signature-agent";key="sig1")'],
  ['dictionary-origin', `sig1="${agent}"`, '"signature-agent";key="sig1")'],
  ['string', `"${agent}"`, '"signature-agent")'],
] as const)(
  'in the form %s, a signature holds for its own request only',
  async (agentForm, value, covered) => {
    const [method, url] = ['GET', 'https://shop.example/kettle?size=2']
    const headers = signRequest({ ...signing, agentForm }, method, url, Date.now())
    expect(headers).toMatchObject({
      'signature-agent': value,
      'signature-input': expect.stringContaining(covered),
    })
    expect(await isSignedBy(keys, { method, url, headers })).toBe(true)
    for (const change of [
      { method: 'POST' },
      { url: 'https://other.example/kettle?size=2' },
      { url: 'https://shop.example:8443/kettle?size=2' },
      { url: 'https://shop.example/admin?size=2' },
      { headers: { ...headers, 'signature-agent': value.replace('.test', '.example') } },
    ])
      expect(await isSignedBy(keys, { method, url, headers, ...change })).toBe(false)
  },
)

test('a request is valid for five minutes from 30 s ago, and has its own nonce', () => {
  const sign = () => parametersIn(signRequest(signing, 'GET', 'https://shop.example/', 1_000_000_999.5))
  expect(sign()).toMatchObject({ created: 999_970, expires: 1_000_270, keyid: key.id, tag: 'web-bot-auth' })
  expect(sign().nonce).not.toBe(sign().nonce)
})

test("the directory's signature is not from the future, and lasts a week", () => {
  expect(parametersIn(signedDirectory(signing, 1_000_000_000).headers)).toMatchObject({
    created: 999_970,
    expires: 999_970 + 7 * 86_400,
    tag: 'http-message-signatures-directory',
  })
})

test('a standby key is published and signs the directory, but no request', async () => {
  const rotating = { ...signing, standbyKey: signingKeyOf(generateKeyPairSync('ed25519').privateKey) }
  const { headers, body } = signedDirectory(rotating, Date.now())
  const published = JSON.parse(body.toString()).keys
  expect(published.map(({ kid }) => kid)).toEqual([key.id, rotating.standbyKey.id])
  const request = { method: 'GET', url: agent + DIRECTORY_PATH, headers: {} }
  for (const each of published) expect(await isSignedBy([each], { status: 200, headers }, request)).toBe(true)
  expect(signRequest(rotating, 'GET', agent, 0)['signature-input']).not.toContain(rotating.standbyKey.id)
})
