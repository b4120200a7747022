import type { Dispatcher } from 'undici'
import { codingsOf, packedLimit, tooLarge, type SizeLimit } from './content-coding.ts'
import { HttpFailure, stopped } from './failure.ts'
import { readHead, type Head } from './head.ts'

/** Only after `whole` can the socket be reused. */
export type Ending = { kind: 'whole' | 'bodiless' | 'cut'; head: Head } | { kind: 'failed'; error: Error }

type Terms = SizeLimit & { method?: string; mayStart?: () => boolean }

/** Collects the answer to one request, as undici's parser hands it over. The first ending counts. */
export class Exchange implements Dispatcher.DispatchHandler {
  head: Head | undefined
  codings: string[] = []
  wireBytes = 0
  readonly ending: Promise<Ending>
  readonly #url: URL
  readonly #terms: Terms
  readonly #chunks: Buffer[] = []
  #wireLimit = 0
  #wasSent = false
  #resolve: ((ending: Ending) => void) | undefined

  constructor(url: URL, terms: Terms) {
    this.#url = url
    this.#terms = terms
    this.ending = new Promise((resolve) => (this.#resolve = resolve))
  }

  /** The body as it came, in memory of its own, so that it can be handed to another thread. */
  wire(): Buffer {
    const wire = Buffer.allocUnsafeSlow(this.wireBytes)
    let offset = 0
    for (const chunk of this.#chunks.splice(0)) offset += chunk.copy(wire, offset)
    return wire
  }

  fail(error: Error): void {
    this.#end({ kind: 'failed', error })
  }

  #end(ending: Ending): void {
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
    if (status < 200) return
    const head = readHead(status, Array.isArray(rawHeaders) ? rawHeaders : [], this.#url)
    const { maxBytes, truncate, method } = this.#terms
    const announced = Number(head.headers['content-length'] ?? 0)
    this.head = head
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

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (!this.#resolve || !this.head) return
    this.#chunks.push(chunk)
    this.wireBytes += chunk.length
    if (this.wireBytes <= this.#wireLimit) return
    if (this.#terms.truncate) this.#end({ kind: 'cut', head: this.head })
    else this.fail(tooLarge(this.#terms.maxBytes))
  }

  onResponseEnd(): void {
    if (this.head) this.#end({ kind: 'whole', head: this.head })
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.fail(error)
  }
}
