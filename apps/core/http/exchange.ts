import type { Dispatcher } from 'undici'
import { codingsOf, GZIP_FIRST_BYTE, packedLimit, tooLarge, type SizeLimit } from './content-coding.ts'
import { Deadline } from './deadline.ts'
import { HttpFailure, stopped } from './failure.ts'
import { readHead, type Head } from './head.ts'
import { Spool, type BodyRoom } from './spool.ts'

/** Only after `whole` can the socket be reused. */
export type Ending = { kind: 'whole' | 'bodiless' | 'cut'; head: Head } | { kind: 'failed'; error: Error }

type Terms = SizeLimit & { method?: string; timeoutMs: number; room?: BodyRoom; mayStart?: () => boolean }

/** Collects the answer to one request, as undici's parser hands it over. The first ending counts. */
export class Exchange implements Dispatcher.DispatchHandler {
  head: Head | undefined
  codings: string[] = []
  readonly spool: Spool
  readonly deadline: Deadline
  readonly ending: Promise<Ending>
  readonly #url: URL
  readonly #terms: Terms
  #announced = 0
  #wireLimit = 0
  #wasSent = false
  #resolve: ((ending: Ending) => void) | undefined

  constructor(url: URL, terms: Terms) {
    this.#url = url
    this.#terms = terms
    this.ending = new Promise((resolve) => (this.#resolve = resolve))
    this.spool = new Spool(terms.room)
    this.deadline = new Deadline(terms.timeoutMs, () => {
      const message = `${url.host} gave no complete answer within ${terms.timeoutMs} ms.`
      this.fail(new HttpFailure('timeout', message))
    })
  }

  fail(error: Error): void {
    this.#end({ kind: 'failed', error })
  }

  #end(ending: Ending): void {
    this.deadline.end()
    this.#resolve?.(ending)
    this.#resolve = undefined
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    // undici may put a request back in its queue when a socket closes. Sending it again would break the pause.
    if (this.#wasSent || !this.#resolve) {
      controller.abort(new HttpFailure('network_error', `The connection to ${this.#url.host} closed early.`))
    } else if (this.#terms.mayStart?.() === false) {
      controller.abort(stopped())
    }
    this.#wasSent = true
  }

  onResponseStart({ rawHeaders }: Dispatcher.DispatchController, status: number): void {
    const head = readHead(status, Array.isArray(rawHeaders) ? rawHeaders : [], this.#url)
    const { maxBytes, truncate, method } = this.#terms
    const announced = Number(head.headers['content-length'] ?? 0)
    this.head = head
    this.#announced = announced
    this.codings = codingsOf(head.headers['content-encoding'])
    this.#wireLimit = this.codings.length === 0 ? maxBytes : packedLimit(maxBytes)
    if (method === 'HEAD') return
    if (status === 304 || status === 204) {
      // RFC 9110 §8.6 lets a 304 give the length of the body that it leaves out, which undici takes for an error.
      if (announced > 0) this.#end({ kind: 'bodiless', head })
    } else if (announced > this.#wireLimit && !truncate) {
      this.fail(tooLarge(maxBytes))
    }
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (!this.#resolve || !this.head) return
    if (this.spool.size === 0 && this.codings.length === 0 && chunk[0] === GZIP_FIRST_BYTE) {
      // Browsers ignore "Transfer-Encoding: gzip", so it counts only if the body bears it out.
      this.codings = codingsOf(this.head.headers['transfer-encoding'])
    }
    const writing = this.spool.add(chunk)
    if (this.spool.size > this.#wireLimit) {
      if (this.#terms.truncate) this.#end({ kind: 'cut', head: this.head })
      else this.fail(tooLarge(this.#terms.maxBytes))
    } else if (writing && !controller.paused && this.spool.size !== this.#announced) {
      // Never on the last byte: if the site then closes the connection, undici takes the answer for broken.
      this.#pause(controller, writing).catch(() => this.fail(stopped()))
    }
  }

  /** Without a disk, the download goes on only once there is memory for all that it may come to. */
  async #pause(controller: Dispatcher.DispatchController, writing: Promise<void>): Promise<void> {
    controller.pause()
    this.deadline.pause()
    await writing
    if (this.#resolve && this.spool.hasDiskFailed) {
      await this.#terms.room?.body.hold(this.#wireLimit)
    }
    if (!this.#resolve) return
    this.deadline.resume()
    controller.resume()
  }

  onResponseEnd(): void {
    if (this.head) this.#end({ kind: 'whole', head: this.head })
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.fail(error)
  }
}
