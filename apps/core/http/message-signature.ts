import { createPublicKey, hash, sign, type KeyObject } from 'node:crypto'
import {
  serializeDictionary,
  serializeInnerList,
  serializeItem,
  type InnerList,
  type Item,
} from 'structured-headers'

/** An Ed25519 key. A KeyObject shows nothing of itself when it is logged or turned into JSON. */
export interface SigningKey {
  /** The public key's JWK thumbprint (RFC 8037, A.3). */
  id: string
  /** In base64url, as a JWK's `x`. */
  publicKey: string
  privateKey: KeyObject
}

/** A part of a message that a signature covers: a header, or a derived value such as `@path`. */
export interface Component {
  name: string
  parameters?: Record<string, string | boolean>
  value: string
}

export interface SignatureInput {
  label: string
  key: SigningKey
  components: Component[]
  parameters: Record<string, string | number>
}

export function signingKeyOf(privateKey: KeyObject): SigningKey {
  const { crv, kty, x = '' } = createPublicKey(privateKey).export({ format: 'jwk' })
  return { id: hash('sha256', JSON.stringify({ crv, kty, x }), 'base64url'), publicKey: x, privateKey }
}

function identifierOf({ name, parameters = {} }: Component): Item {
  return [name, new Map(Object.entries(parameters))]
}

function coverageOf({ components, parameters }: SignatureInput): InnerList {
  return [components.map(identifierOf), new Map(Object.entries(parameters))]
}

/** Signs the signature base of RFC 9421 §2.5. */
function signatureOf(input: SignatureInput): Item {
  const base = [
    ...input.components.map((component) => `${serializeItem(identifierOf(component))}: ${component.value}`),
    `"@signature-params": ${serializeInnerList(coverageOf(input))}`,
  ].join('\n')
  return [sign(null, Buffer.from(base), input.key.privateKey), new Map()]
}

/** The two headers of RFC 9421, with one signature for each input. */
export function signatureHeaders(inputs: SignatureInput[]): Record<'signature-input' | 'signature', string> {
  return {
    'signature-input': serializeDictionary(new Map(inputs.map((input) => [input.label, coverageOf(input)]))),
    signature: serializeDictionary(new Map(inputs.map((input) => [input.label, signatureOf(input)]))),
  }
}
