import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface Receiver {
  url: string
  /** The oldest message with these words that was not yet taken. Waits for one if there is none. */
  take(words: string, signal: AbortSignal): Promise<string>
  /** Tells of each message from now on. */
  listen(listener: (message: string) => void): void
  close(): Promise<void>
}

const MOST_MESSAGES = 100

/** Stands in for an incoming webhook of Slack, at 127.0.0.1. */
export async function startReceiver(): Promise<Receiver> {
  const messages: string[] = []
  const arrivals = new EventEmitter()
  const server = createServer((request, response) => {
    json(request)
      .then((body) => {
        const { text } = body as { text?: unknown }
        if (typeof text !== 'string') throw new Error('Slack takes its message as text.')
        messages.push(text)
        if (messages.length > MOST_MESSAGES) messages.shift()
        response.end()
        arrivals.emit('message', text)
      })
      .catch(() => response.writeHead(400).end())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/messages`,
    async take(words, signal) {
      const place = (): number => messages.findIndex((message) => message.includes(words))
      while (place() < 0) await once(arrivals, 'message', { signal })
      return messages.splice(place(), 1).join('')
    },
    listen: (listener) => void arrivals.on('message', listener),
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
