import { hash, timingSafeEqual } from 'node:crypto'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { Settings } from '../core/settings.ts'
import { HttpProblem } from './problems.ts'

const LEVELS = ['public', 'read', 'write', 'admin'] as const

export type Access = (typeof LEVELS)[number]

declare module 'fastify' {
  interface FastifyRequest {
    /** What the caller may do. It is not looked up on a public route. */
    access: Access
  }
  interface FastifyContextConfig {
    /** The lowest access level that may make the call. By default, GET needs read and other methods need write. */
    access?: Access
  }
}

interface Key {
  digest: Buffer
  level: number
}

const LOCAL_NAME = /^(([\w-]+\.)*localhost\.?|127(\.\d{1,3}){3}|\[::1\]|0\.0\.0\.0)(:\d+)?$/i

export function accessNeeded(method: string, declared: Access | undefined): Access {
  return declared ?? (method === 'GET' || method === 'HEAD' ? 'read' : 'write')
}

/** Keys are compared as digests, so that the time taken shows neither their length nor their start. */
function digestOf(key: string): Buffer {
  return hash('sha256', key, 'buffer')
}

function keysOf({ readKeys, apiKeys, adminKeys }: Settings): Key[] {
  const granting = (keys: string[], access: Access): Key[] =>
    keys.map((key) => ({ digest: digestOf(key), level: LEVELS.indexOf(access) }))
  return [
    ...granting(readKeys, 'read'),
    ...granting(apiKeys, adminKeys.length > 0 ? 'write' : 'admin'),
    ...granting(adminKeys, 'admin'),
  ]
}

/** The Host check stops DNS rebinding. The Origin check stops a web page from posting to a local service. */
function checkIsLocal({ headers: { host = '', origin } }: FastifyRequest): Access {
  const advice = 'Without keys only local calls are served: set TREADLIGHT_API_KEYS, or use localhost.'
  if (!LOCAL_NAME.test(host)) throw new HttpProblem(403, `The Host header is not local. ${advice}`)
  if (origin !== undefined && !LOCAL_NAME.test(origin.replace(/^https?:\/\//, ''))) {
    throw new HttpProblem(403, `The Origin header is not local. ${advice}`)
  }
  return 'admin'
}

function checkKey(request: FastifyRequest, keys: Key[], needed: Access): Access {
  const sent = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1]
  if (sent === undefined) throw new HttpProblem(401, 'A key is needed. Send Authorization: Bearer KEY.')
  const digest = digestOf(sent)
  const level = Math.max(...keys.map((key) => (timingSafeEqual(key.digest, digest) ? key.level : 0)))
  if (level === 0) throw new HttpProblem(401, 'The key in the Authorization header is not known.')
  if (level >= LEVELS.indexOf(needed)) return LEVELS[level]!
  if (LEVELS[level] === 'read')
    throw new HttpProblem(403, 'This key can only read, and this call changes data.')
  throw new HttpProblem(403, 'This call needs one of the keys in TREADLIGHT_ADMIN_KEYS.')
}

export function hasKeys(settings: Settings): boolean {
  return keysOf(settings).length > 0
}

export function guardAccess(app: FastifyInstance, settings: Settings): void {
  const keys = keysOf(settings)
  app.decorateRequest('access', 'public')
  app.addHook('onRequest', async (request) => {
    const needed = request.is404 ? 'read' : accessNeeded(request.method, request.routeOptions.config.access)
    if (needed === 'public') return
    request.access = keys.length === 0 ? checkIsLocal(request) : checkKey(request, keys, needed)
  })
}
