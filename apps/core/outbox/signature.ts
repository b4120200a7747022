import { createHmac } from 'node:crypto'
import { RequestError } from '../request-error.ts'

const MIN_SECRET_BYTES = 16

export function checkedSecret(field: string, typed: string): string {
  const secret = typed.trim()
  const key = /^whsec_([A-Za-z0-9+/]+={0,2})$/.exec(secret)?.[1] ?? ''
  if (Buffer.from(key, 'base64').length >= MIN_SECRET_BYTES) return secret
  const advice = 'Make one with: echo whsec_$(openssl rand -base64 32)'
  throw new RequestError(
    'invalid',
    `${field} must be whsec_ and then at least ${MIN_SECRET_BYTES} bytes in base64. ${advice}`,
  )
}

/** Standard Webhooks: an HMAC over id, time and body, with the secret's bytes as the key. */
export function signedHeaders(
  id: string,
  body: string,
  secret: string | null,
  now: number,
): Record<string, string> {
  const seconds = String(Math.floor(now / 1000))
  const headers = { 'webhook-id': id, 'webhook-timestamp': seconds }
  if (secret === null) return headers
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
  const signature = createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64')
  return { ...headers, 'webhook-signature': `v1,${signature}` }
}
