import { hash } from 'node:crypto'
import type { FastifyReply } from 'fastify'
import { Type } from 'typebox'
import { canonicalJson } from '../core/keys.ts'
import { RequestError } from '../core/request-error.ts'
import type { ExpectedTags } from '../core/store/edit-tags.ts'
import { unquotedKey, type Idempotency } from '../core/store/idempotency.ts'
import { optionalText, text } from './schemas/common.ts'

const ENTITY_TAG = /(?:W\/)?"([^"]*)"/g
const LONGEST_KEY = 255

export const IF_MATCH = Type.Object({
  'if-match': Type.Optional(
    text('The `ETag` of an earlier answer. After any edit since, the answer is 412.'),
  ),
})

export const IDEMPOTENCY_KEY = Type.Object({
  'idempotency-key': optionalText(
    // Room for the quotes, and for an escape before each character.
    2 * LONGEST_KEY + 2,
    'The same key gives the same result, also to calls made at once. With another request the answer is 422. ' +
      `It has up to ${LONGEST_KEY} characters, and is the same with or without double quotes around it.`,
  ),
})

/** RFC 9110 §13.1.1, except that a weak tag matches too, since a proxy that compresses makes a tag weak. */
export function expectedTags(headers: { 'if-match'?: string }): ExpectedTags {
  const sent = headers['if-match']?.trim()
  if (sent === undefined || sent === '*') return sent
  const tags = Array.from(sent.matchAll(ENTITY_TAG), ([, tag = '']) => tag)
  if (tags.length > 0 && /^[\s,]*$/.test(sent.replace(ENTITY_TAG, ''))) return tags
  throw new RequestError('invalid', 'If-Match must be the ETag of an earlier answer, with its double quotes.')
}

/** The tag stays the same while runs and requests change the answer, so the answer must keep its `no-store`. */
export function sendTag(reply: FastifyReply, tag: string): void {
  reply.header('etag', `"${tag}"`)
}

export function idempotencyOf(
  headers: { 'idempotency-key'?: string },
  request: object,
): Idempotency | undefined {
  const key = unquotedKey(headers['idempotency-key'] ?? '')
  if (key.length > LONGEST_KEY)
    throw new RequestError('invalid', `Idempotency-Key may have at most ${LONGEST_KEY} characters.`)
  return key ? { key, requestHash: hash('sha256', canonicalJson(request)) } : undefined
}
