import { Duplex } from 'node:stream'
import { joinChunks, wireMessage } from './messages.ts'

/** AuthenticationOk, then ReadyForQuery. */
const GREETING = Buffer.concat([wireMessage('R', '\0\0\0\0'), wireMessage('Z', 'I')])

/**
 * All connections share one session, where another may have prepared a statement of the same name.
 * Closing a name that is not in use is no error.
 */
function closeBeforeParse(parse: Buffer): Buffer[] {
  const name = parse.toString('utf8', 5, parse.indexOf(0, 5))
  return name === '' ? [] : [wireMessage('C', `S${name}\0`)]
}

/** What pg takes for a socket. It writes one message at a time, and each whole query is passed on. */
export class EmbeddedSocket extends Duplex {
  readonly #send: (query: Uint8Array<ArrayBuffer>) => void
  #messages: Buffer[] = []

  constructor(send: (query: Uint8Array<ArrayBuffer>) => void) {
    super()
    this.#send = send
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'))
  }

  setNoDelay(): void {}

  ref(): void {}

  unref(): void {}

  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: () => void): void {
    const letter = message.toString('latin1', 0, 1)
    // Only the start-up message has no letter.
    if (letter === '\0') this.push(GREETING)
    else if (letter === 'P') this.#messages.push(...closeBeforeParse(message), message)
    else this.#messages.push(message)
    // A simple query is one Query message; one with parameters ends in Sync.
    if (letter === 'Q' || letter === 'S') this.#send(joinChunks(this.#messages.splice(0)))
    done()
  }

  override _final(done: () => void): void {
    done()
    this.destroy()
  }
}
