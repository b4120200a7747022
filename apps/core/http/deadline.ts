const LONGEST_TIMER_MS = 2 ** 31 - 1

/** The time that a site has for its answer. It stands still while we are not reading. */
export class Deadline {
  /** How long it has stood still. */
  pausedMs = 0
  readonly #endsAt: number
  readonly #expire: () => void
  #timer: NodeJS.Timeout | undefined
  #pausedAt: number | undefined

  constructor(timeoutMs: number, expire: () => void) {
    this.#endsAt = performance.now() + timeoutMs
    this.#expire = expire
    this.resume()
  }

  pause(): void {
    clearTimeout(this.#timer)
    this.#pausedAt ??= performance.now()
  }

  resume(): void {
    this.end()
    const leftMs = this.#endsAt + this.pausedMs - performance.now()
    this.#timer = setTimeout(this.#expire, Math.min(Math.max(leftMs, 0), LONGEST_TIMER_MS))
  }

  end(): void {
    clearTimeout(this.#timer)
    if (this.#pausedAt !== undefined) this.pausedMs += performance.now() - this.#pausedAt
    this.#pausedAt = undefined
  }
}
