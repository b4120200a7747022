import { createPublicKey, generateKeyPairSync, type JsonWebKey, type KeyObject } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createVerifier, httpbis, type Request, type Response } from 'http-message-signatures'
import { scratchFolder } from '../cli/command.ts'
import type { Hit } from '../support/site.ts'

export const pemOf = (key: KeyObject) => key.export({ type: 'pkcs8', format: 'pem' }).toString()

export function fileWith(content: string | Buffer = pemOf(generateKeyPairSync('ed25519').privateKey)) {
  const path = join(scratchFolder(), 'key.pem')
  writeFileSync(path, content, { mode: 0o600 })
  return path
}

/** Checks a message with an independent RFC 9421 library, and with only what a key directory publishes. */
export function isSignedBy(keys: JsonWebKey[], message: Request | Response, request?: Request) {
  const config = {
    requiredParams: ['created', 'expires', 'keyid', 'tag'],
    requiredFields: ['@authority'],
    // The library reads this machine's time, which a test's clock leaves behind. Times are tested apart.
    tolerance: 86_400,
    async keyLookup({ keyid }: { keyid?: string }) {
      const key = keys.find(({ kid }) => kid === keyid)
      return key ? { verify: createVerifier(createPublicKey({ key, format: 'jwk' }), 'ed25519') } : null
    },
  }
  return httpbis.verifyMessage(config, message as Response, request)
}

/** A request as the site received it. */
export function requestOf({ method, path, headers }: Hit): Request {
  return { method, url: `http://${headers.host}${path}`, headers: headers as Request['headers'] }
}
