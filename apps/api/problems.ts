import { STATUS_CODES } from 'node:http'
import type { Socket } from 'node:net'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { RequestError, type RequestErrorKind } from '../core/request-error.ts'
import { DamagedBody } from '../core/store/bodies/deltas/chains.ts'
import { isOutage } from '../core/store/db/outage.ts'
import { shortened } from '../core/words.ts'
import { didYouMean } from './near-miss.ts'

export const MAX_HEAD_BYTES = 64 * 1024

const MEDIA_TYPE = 'application/problem+json; charset=utf-8'
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']

const STATUS_OF: Record<RequestErrorKind, number> = {
  invalid: 400,
  not_found: 404,
  conflict: 409,
  stale: 412,
  mismatch: 422,
  unavailable: 503,
}

/** An error that exists only in HTTP, such as a missing key. */
export class HttpProblem extends Error {
  readonly statusCode: number

  constructor(statusCode: number, detail: string) {
    super(detail)
    this.statusCode = statusCode
  }
}

function problemJson(status: number, detail: string): string {
  return JSON.stringify({ type: 'about:blank', title: STATUS_CODES[status], status, detail })
}

function diagnose(error: Error & { statusCode?: number }, request: FastifyRequest): [number, string] {
  if (error instanceof RequestError) return [STATUS_OF[error.kind], error.message]
  if (error instanceof HttpProblem) return [error.statusCode, error.message]
  if (error.statusCode === 413) {
    const mebibytes = request.routeOptions.bodyLimit / 2 ** 20
    return [413, `The body is over this call's limit of ${mebibytes} MiB. Send less in one call.`]
  }
  if (error.statusCode === 415) return [415, 'Content-Type must be application/json.']
  if (error.statusCode !== undefined && error.statusCode < 500) return [error.statusCode, error.message]
  if (isOutage(error)) return [503, 'The database is unreachable. Try again shortly.']
  request.log.error({ err: error, route: request.routeOptions.url }, 'A call failed')
  if (error instanceof DamagedBody) return [500, error.message]
  return [500, `The service failed on this call. Its log has the cause, under reqId ${request.id}.`]
}

export function sendProblem(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  const [status, detail] = diagnose(error, request)
  if (status === 401) reply.header('www-authenticate', 'Bearer')
  if (status === 503) reply.header('retry-after', '2')
  // An export may fail after its headers were chosen.
  reply.removeHeader('content-disposition')
  reply.code(status).type(MEDIA_TYPE).send(problemJson(status, detail))
}

/** For requests that Node's HTTP parser refuses, which never reach a route. */
export function sendSocketProblem(error: Error & { code?: string }, socket: Socket): void {
  if (!socket.writable || error.code === 'ECONNRESET') {
    socket.destroy()
    return
  }
  const [status, detail] =
    error.code === 'HPE_HEADER_OVERFLOW'
      ? [431, `The URL and headers are over the limit of ${MAX_HEAD_BYTES / 1024} KiB.`]
      : [400, 'The request is not complete, valid HTTP. Percent-encode spaces and accents in its URL.']
  const body = problemJson(status, detail)
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `Content-Type: ${MEDIA_TYPE}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ]
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy())
}

/** Call it before any route is added: it learns their paths, to suggest the one that was meant. */
export function answerWithProblems(app: FastifyInstance): void {
  const patterns = new Set<string>()
  app.addHook('onRoute', ({ url }) => void patterns.add(url))
  app.setErrorHandler(sendProblem)
  app.setNotFoundHandler((request, reply) => {
    const [path = ''] = request.url.split('?')
    const allowed = METHODS.filter((method) => app.findRoute({ method, url: path }))
    if (allowed.length > 0 && !allowed.includes(request.method)) {
      reply.header('allow', allowed.join(', '))
      throw new HttpProblem(405, `${shortened(path)} takes ${allowed.join(' or ')}, not ${request.method}.`)
    }
    const [, , id = ':id'] = path.split('/')
    const known = [...patterns].map((pattern) => pattern.replace(/:\w+/, () => id))
    const hint = didYouMean(
      path,
      known.filter((each) => each !== path),
    )
    throw new HttpProblem(404, `There is nothing at ${shortened(path)}.${hint} /docs lists every call.`)
  })
}
