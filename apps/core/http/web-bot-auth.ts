// Web Bot Auth, as in draft-ietf-webbotauth-httpsig-protocol-01.
import { hash, randomBytes } from 'node:crypto'
import { serializeDictionary, serializeItem } from 'structured-headers'
import { signatureHeaders, type SignatureInput, type SigningKey } from './message-signature.ts'

export const DIRECTORY_PATH = '/.well-known/http-message-signatures-directory'
export const DIRECTORY_TYPE = 'application/http-message-signatures-directory+json'

/** How `Signature-Agent` is written: as the current draft has it, then as older ones do. */
export const AGENT_FORMS = ['dictionary', 'dictionary-origin', 'string'] as const

export type AgentForm = (typeof AGENT_FORMS)[number]

export interface Signing {
  key: SigningKey
  /** Published beside `key` during a rotation. It signs no requests. */
  standbyKey: SigningKey | undefined
  /** The https origin at which sites find the directory. */
  agent: string
  agentForm: AgentForm
}

const LABEL = 'sig1'
/** Verifiers refuse a signature from the future, and their clock may be behind ours. */
const BACKDATED_SECONDS = 30
const REQUEST_VALID_SECONDS = 300
/** Lists of crawlers pass the signed directory on, so its signature must outlast their updates. */
const DIRECTORY_VALID_SECONDS = 7 * 86_400
const DIRECTORY_CACHED_SECONDS = 3600
const NONCE_BYTES = 64

function parametersOf(key: SigningKey, now: number, validSeconds: number): SignatureInput['parameters'] {
  const created = Math.floor(now / 1000) - BACKDATED_SECONDS
  return { created, expires: created + validSeconds, keyid: key.id, alg: 'ed25519' }
}

/**
 * The headers that sign one request. The query and the scheme are not covered,
 * since a site's own proxies may change them before the signature is checked.
 */
export function signRequest(
  { key, agent, agentForm }: Signing,
  method: string,
  url: string,
  now: number,
): Record<string, string> {
  const { host, pathname } = new URL(url)
  const address = agentForm === 'dictionary' ? agent + DIRECTORY_PATH : agent
  const isString = agentForm === 'string'
  const value = serializeItem(address)
  const components = [
    { name: '@authority', value: host },
    { name: '@method', value: method },
    { name: '@path', value: pathname },
    { name: 'signature-agent', parameters: isString ? undefined : { key: LABEL }, value },
  ]
  const parameters = {
    ...parametersOf(key, now, REQUEST_VALID_SECONDS),
    nonce: randomBytes(NONCE_BYTES).toString('base64'),
    tag: 'web-bot-auth',
  }
  return {
    'signature-agent': isString ? value : serializeDictionary({ [LABEL]: address }),
    ...signatureHeaders([{ label: LABEL, key, components, parameters }]),
  }
}

/**
 * The public keys, signed by each of them. The signatures cover the agent's authority and never a request's
 * Host header: a reverse proxy may change that, and a caller could choose it to bind our keys to their own domain.
 */
export function signedDirectory(
  { key, standbyKey, agent }: Signing,
  now: number,
): { headers: Record<string, string>; body: Buffer } {
  const keys = standbyKey ? [key, standbyKey] : [key]
  const published = keys.map(({ id, publicKey }) => ({
    kty: 'OKP',
    crv: 'Ed25519',
    kid: id,
    x: publicKey,
    use: 'sig',
  }))
  const body = Buffer.from(JSON.stringify({ keys: published }))
  const digest = serializeDictionary({ 'sha-256': hash('sha256', body, 'buffer') })
  const components = [
    { name: '@authority', parameters: { req: true }, value: new URL(agent).host },
    { name: 'content-digest', value: digest },
  ]
  const inputs = keys.map((each, index) => ({
    label: `sig${index + 1}`,
    key: each,
    components,
    parameters: {
      ...parametersOf(each, now, DIRECTORY_VALID_SECONDS),
      tag: 'http-message-signatures-directory',
    },
  }))
  const headers = {
    'content-type': DIRECTORY_TYPE,
    'content-digest': digest,
    // Compression on the way would break the digest.
    'cache-control': `max-age=${DIRECTORY_CACHED_SECONDS}, no-transform`,
    ...signatureHeaders(inputs),
  }
  return { headers, body }
}
