import {
  HEAD_START,
  parseHead,
  plainFraming,
  type Framing,
  settleFraming,
  type ParsedHead,
} from './repair-head.ts'

/** As much as Chromium takes. Here it also covers all 1xx heads and the trailers, so that those have an end. */
export const MOST_HEAD_BYTES = 256 * 1024
const MOST_CHUNK_LINE_BYTES = 16 * 1024
/** Four bytes of junk and "HTTP". */
const HEAD_START_BYTES = 8
const LF = 0x0a
const LF_LF = 0x0a0a
const LF_CR_LF = 0x0a0d0a

const CHUNK_SIZE = /^[ \t]*0*([\da-f]{1,13})[ \t]*(?:;|\r?\n)/i
const UNFINISHED_CHUNK_SIZE = /^[\da-f]{0,16} {0,16}\r?$/i

/** What the next bytes are. `guess` is the start of an HTTP/1.0 body, which may or may not be in chunks. */
type Part = 'head' | 'guess' | 'body' | 'rest' | 'chunk size' | 'chunk' | 'chunk end' | 'trailer' | 'nothing'

/** What may follow a body without being content: end tags and comments, then nothing or another response. */
const NO_CONTENT = /^(?:\/?[a-z\d]*>)?(?:\s|<\/[a-z\d]+>|<!--(?:(?!-->)[^])*-->)*(?:$|HTTP\/)/i

/** Whether the bytes from `end` on are more of the body, as when a server counts its length in characters. */
function goesOn(bytes: Buffer, end: number): boolean {
  const endsPage = /<\/html>\s*$/i.test(bytes.toString('latin1', Math.max(0, end - 64), end))
  return !endsPage && !NO_CONTENT.test(bytes.toString('latin1', end).replaceAll('\0', ' '))
}

/** Only a success is stored, and a cut would show when packed data or JSON is read. */
function mayBeCutUnseen(head: string): boolean {
  const showsCut = /\ncontent-(?:encoding:\s*(?:x-)?(?:gzip|deflate|br)|type:\s*application\/json)/i
  return !/^\S+\s+[3-9]/.test(head) && !showsCut.test(head)
}

/**
 * Turns one response that browsers accept into one that undici's strict parser accepts. It does no I/O.
 * Valid bytes pass without a copy, and a body that is cut short stays so.
 */
export class ResponseRepair {
  /** Whether anything had to be changed or left out. */
  isRepaired = false
  /** Why the response cannot be read. The bytes that were given out before are good. */
  problem: string | undefined
  readonly #isForHead: boolean
  #part: Part = 'head'
  /** The start of a head or a line whose end has not arrived. */
  #held = ''
  /** The last three bytes of the head so far, as one number. */
  #lastBytes = LF
  #headBytes = 0
  #head = ''
  #waitingHead: ParsedHead | undefined
  /** The bytes that the body or the chunk still lacks. */
  #missing = 0

  constructor(isForHead: boolean) {
    this.#isForHead = isForHead
  }

  get isComplete(): boolean {
    return this.#part === 'nothing' && this.problem === undefined
  }

  get endsWithConnection(): boolean {
    return this.#part === 'rest'
  }

  /** Takes the next bytes from the server, and gives those for the parser. */
  add(bytes: Buffer): Buffer {
    const pieces: Buffer[] = []
    let unchangedFrom = 0
    let at = 0
    while (at < bytes.length && this.#part !== 'nothing') {
      if (this.#part === 'guess') {
        pieces.push(bytes.subarray(unchangedFrom, at), this.#guess(bytes.subarray(at)))
        return Buffer.concat(pieces)
      }
      if (this.#part === 'body' || this.#part === 'chunk' || this.#part === 'rest') {
        const end = at + this.#passData(bytes.length - at)
        if (this.isComplete && end < bytes.length && mayBeCutUnseen(this.#head) && goesOn(bytes, end))
          this.#refuse('its body goes on past its Content-Length')
        else at = end
        continue
      }
      const end = this.#part === 'head' ? this.#endOfHead(bytes, at) : bytes.indexOf(LF, at) + 1
      const text = bytes.toString('latin1', at, end || bytes.length)
      const valid = this.#addText(text, end > 0)
      if (valid !== text) {
        pieces.push(bytes.subarray(unchangedFrom, at), Buffer.from(valid, 'latin1'))
        unchangedFrom = at + text.length
      }
      at += text.length
    }
    if (at < bytes.length) this.isRepaired = true
    if (pieces.length > 0) return Buffer.concat([...pieces, bytes.subarray(unchangedFrom, at)])
    return at < bytes.length ? bytes.subarray(0, at) : bytes
  }

  /** For when the server has closed the connection in good order. Gives the last bytes for the parser. */
  end(): Buffer {
    let last = ''
    if (this.#waitingHead) last = this.#startBody(this.#waitingHead, true)
    // After the last chunk the body is whole, even if the final line is missing (RFC 9112 §8).
    if (this.#part === 'trailer') last = this.#readTrailer('\n')
    if (this.#part === 'rest' && this.#missing <= 0) this.#part = 'nothing'
    return Buffer.from(last, 'latin1')
  }

  #refuse(problem: string): string {
    this.problem = problem
    this.#part = 'nothing'
    return ''
  }

  #passData(available: number): number {
    const count = this.#part === 'rest' ? available : Math.min(available, this.#missing)
    this.#missing -= count
    if (this.#missing === 0 && this.#part !== 'rest')
      this.#part = this.#part === 'chunk' ? 'chunk end' : 'nothing'
    return count
  }

  /** The offset after the next empty line, or 0. */
  #endOfHead(bytes: Buffer, from: number): number {
    let lastBytes = this.#lastBytes
    let end = 0
    for (let at = from; at < bytes.length && end === 0; at++) {
      lastBytes = ((lastBytes << 8) | (bytes[at] ?? 0)) & 0xffffff
      if (lastBytes === LF_CR_LF || (lastBytes & 0xffff) === LF_LF) end = at + 1
    }
    this.#lastBytes = lastBytes
    return end
  }

  /** Collects a head or a line. Gives its valid form once it is whole, and nothing before. */
  #addText(text: string, isWhole: boolean): string {
    const part = this.#part
    const all = this.#held + text
    const isStart = part === 'head' && this.#held.length < HEAD_START_BYTES
    this.#held = isWhole ? '' : all
    if (isStart && all.length >= HEAD_START_BYTES && !HEAD_START.test(all))
      return this.#refuse('it does not start with a status line')
    if (part === 'head' || part === 'trailer') {
      this.#headBytes += text.length
      if (this.#headBytes > MOST_HEAD_BYTES) return this.#refuse('its headers are too large, over 256 KiB')
    } else if (all.length > MOST_CHUNK_LINE_BYTES) {
      return this.#refuse('a line between its chunks is too long')
    }
    if (!isWhole) return ''

    let valid: string
    if (part === 'head') valid = this.#readHead(all)
    else if (part === 'trailer') valid = this.#readTrailer(all)
    else valid = part === 'chunk size' ? this.#readChunkSize(all) : this.#readChunkEnd(all)
    if (valid !== all) this.isRepaired = true
    return valid
  }

  #readHead(text: string): string {
    this.#head = text
    const plain = this.#isForHead ? undefined : plainFraming(text)
    if (plain) {
      this.#expectBody(plain)
      return text
    }
    // Empty lines, or a few bytes of junk that end in one.
    if (!HEAD_START.test(text)) return ''
    const head = parseHead(text)
    if (head.status < 100 || head.status > 999)
      return this.#refuse('its status is not a number of three digits')
    if (head.status === 101) return this.#refuse('it switches to another protocol, which was not asked for')
    if (head.status < 200) return ''
    if (this.#isForHead || head.status === 204 || head.status === 304) {
      this.#part = 'nothing'
      return settleFraming(head, true).text
    }
    if (!head.isHttp10 || settleFraming(head, true).framing.kind !== 'chunks')
      return this.#startBody(head, true)
    this.#waitingHead = head
    this.#part = 'guess'
    return ''
  }

  /** HTTP/1.0 has no chunks. Some such servers send them anyway, and some proxies undo them but keep the header. */
  #guess(bytes: Buffer): Buffer {
    const start = this.#held + bytes.toString('latin1')
    this.#held = start
    if (!this.#waitingHead || UNFINISHED_CHUNK_SIZE.test(start)) return Buffer.alloc(0)
    this.#held = ''
    const head = this.#startBody(this.#waitingHead, /^[\da-f]{1,16} {0,16}(?:;|\r?\n)/i.test(start))
    return Buffer.concat([Buffer.from(head, 'latin1'), this.add(Buffer.from(start, 'latin1'))])
  }

  #startBody(head: ParsedHead, mayBeChunked: boolean): string {
    const { text, framing } = settleFraming(head, mayBeChunked)
    this.#waitingHead = undefined
    this.#expectBody(framing)
    return text
  }

  #expectBody(framing: Framing): void {
    if (framing.kind === 'length') {
      this.#missing = framing.length
      this.#part = framing.length > 0 ? 'body' : 'nothing'
    } else if (framing.kind === 'close') {
      this.#missing = framing.atLeast
      this.#part = 'rest'
    } else if (framing.kind === 'chunks') {
      this.#part = 'chunk size'
    } else {
      // The head still goes out, so that a Retry-After is kept.
      this.#refuse(framing.problem)
    }
  }

  #readChunkSize(line: string): string {
    const size = CHUNK_SIZE.exec(line)?.[1]
    if (size === undefined) return this.#refuse('the size of a chunk cannot be read')
    this.#missing = Number.parseInt(size, 16)
    this.#part = this.#missing > 0 ? 'chunk' : 'trailer'
    return /^[\da-f]{1,16}\r\n/i.test(line) ? line : `${size}\r\n`
  }

  #readChunkEnd(line: string): string {
    if (line !== '\r\n' && line !== '\n') return this.#refuse('a chunk does not end where its size says')
    this.#part = 'chunk size'
    return '\r\n'
  }

  #readTrailer(line: string): string {
    if (line !== '\r\n' && line !== '\n') return ''
    this.#part = 'nothing'
    return '\r\n'
  }
}
