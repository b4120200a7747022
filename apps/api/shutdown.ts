import type { FastifyInstance, FastifyReply } from 'fastify'
import { HttpProblem } from './problems.ts'

/** Gives a long call a signal that aborts when its caller leaves or the service stops. */
export type Interruption = (reply: FastifyReply) => AbortSignal

export const SHUTTING_DOWN = 'The service is shutting down. Try again shortly.'

/** Closing waits for every open call, so long polls and exports must be told to end. */
export function closeGracefully(app: FastifyInstance): Interruption {
  const longCalls = new Set<AbortController>()
  let isClosing = false

  app.addHook('preClose', async () => {
    isClosing = true
    for (const call of longCalls) call.abort()
  })
  app.addHook('onRequest', async () => {
    if (isClosing) throw new HttpProblem(503, SHUTTING_DOWN)
  })
  app.addHook('onSend', async (_request, reply) => {
    // A connection kept alive after its last answer would delay closing until it timed out.
    if (isClosing) reply.header('connection', 'close')
  })
  app.addHook('onResponse', async () => {
    // A stream sent its headers before the service began to stop.
    if (isClosing) setImmediate(() => app.server.closeIdleConnections())
  })

  return (reply) => {
    const call = new AbortController()
    if (isClosing || reply.raw.destroyed) return AbortSignal.abort()
    longCalls.add(call)
    reply.raw.once('close', () => {
      longCalls.delete(call)
      call.abort()
    })
    return call.signal
  }
}
