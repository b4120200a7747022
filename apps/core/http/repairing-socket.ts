import type { Socket } from 'node:net'
import { Duplex } from 'node:stream'
import { closedEarly, codeOf, explain, notHttp } from './failure.ts'
import { ResponseRepair } from './repair-response.ts'
import { findReset } from './sockets.ts'
import { handshakeFailure } from './tls-failure.ts'

type Write = { chunk: string | Buffer; encoding: BufferEncoding }

/** Stands between undici and a socket. Requests go out unchanged, and each response passes a `ResponseRepair`. */
export class RepairingSocket extends Duplex {
  readonly #socket: Socket
  readonly #host: string
  #response: ResponseRepair | undefined
  #isOver = false

  constructor(socket: Socket, host: string) {
    super({ decodeStrings: false })
    this.#socket = socket
    this.#host = host
    socket.on('data', (bytes: Buffer) => this.#receive(bytes))
    socket.on('end', () => this.#onEnd())
    socket.on('error', (error) => this.#onError(error))
  }

  /** After a response that needed repair, nobody can be sure where the next one would start. */
  get isReusable(): boolean {
    return !this.#isOver && this.#response?.isRepaired === false
  }

  ref(): void {
    this.#socket.ref()
  }

  unref(): void {
    this.#socket.unref()
  }

  override _writev(writes: Write[], done: () => void): void {
    if (this.#response?.isComplete ?? true) {
      const start = writes[0]?.chunk
      this.#response = new ResponseRepair(typeof start === 'string' && start.startsWith('HEAD '))
    }
    this.#socket.cork()
    for (const { chunk, encoding } of writes) this.#socket.write(chunk, encoding)
    this.#socket.uncork()
    done()
  }

  override _read(): void {
    this.#socket.resume()
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#isOver = true
    this.#socket.destroy()
    done(error)
  }

  #receive(bytes: Buffer): void {
    const response = this.#response
    if (this.#isOver) return
    // Bytes that no request asked for.
    if (!response || response.isComplete) return this.#finish(closedEarly(this.#host))
    const valid = response.add(bytes)
    if (valid.length > 0 && !this.push(valid)) this.#socket.pause()
    if (response.problem) this.#finish(notHttp(this.#host, response.problem))
  }

  #onEnd(): void {
    const end = (): void => {
      if (this.#isOver) return
      if (this.#response) this.push(this.#response.end())
      this.#finish(closedEarly(this.#host))
    }
    if (!this.#response?.endsWithConnection) return end()
    findReset(this.#socket, (reset) => (reset ? this.#finish(reset) : end()))
  }

  #onError(error: Error): void {
    // What arrived while we were paused may complete the response.
    const waiting: Buffer | null = this.#socket.read()
    if (waiting) this.#receive(waiting)
    // In TLS 1.3, a server's refusal of the handshake comes in place of its answer.
    this.#finish(codeOf(error).startsWith('ERR_SSL_') ? handshakeFailure(this.#host, error) : error)
  }

  /** Ends the stream, with the error unless the response is complete. */
  #finish(error: unknown): void {
    if (this.#isOver) return
    this.#isOver = true
    this.#socket.destroy()
    if (this.#response?.isComplete) return void this.push(null)
    // undici first gets time to read the head. It never sees a bare ECONNRESET, which it takes for the body's end.
    setImmediate(() => this.destroy(explain(error, this.#host)))
  }
}
