import { applyEdits, type Edit, withoutOverlaps } from './edits.ts'

// A regular expression reads a whole page to find that it has no match, and redaction has about twenty. So one scan
// notes each place where any of them could start, and they are tried only there.

/** How a match begins: with a word in any case, or with one character of each class in turn. */
export type Start = string | RegExp[]

export interface Search {
  pattern: RegExp
  sticky: RegExp
  /** The bits that stand for its starts. */
  bits: number
}

/** The scan compares this many characters of a start, as two pairs. */
const START_LENGTH = 4
const CHUNK = 16_384

/** For each pair of characters, the bits of the starts that have it. */
const firstPairs = new Int32Array(0x10000)
const secondPairs = new Int32Array(0x10000)
const bitOfStart = new Map<string, number>()
const chunk = Buffer.alloc(2 * (CHUNK + START_LENGTH))
const units = new DataView(chunk.buffer, chunk.byteOffset, chunk.length)

export const SEARCHES: Search[] = []

/** The scan takes characters beyond Latin-1 for those of its upper half, which are rare too. */
const byteOf = (code: number): number => (code > 0xff ? (code & 0xff) | 0x80 : code)

function bytesOf(wanted: string | RegExp | undefined): number[] {
  if (typeof wanted === 'string')
    return [wanted.toLowerCase(), wanted.toUpperCase()].map((char) => byteOf(char.charCodeAt(0)))
  const bytes = new Set<number>()
  for (let code = 0; code <= (wanted ? 0xffff : 0xff); code++) {
    if (!wanted || wanted.test(String.fromCharCode(code))) bytes.add(byteOf(code))
  }
  return [...bytes]
}

function markPair(pairs: Int32Array, [first, second]: Start, bit: number): void {
  const seconds = bytesOf(second)
  for (const high of bytesOf(first)) for (const low of seconds) pairs[(high << 8) | low]! |= bit
}

/**
 * There are more starts than bits. Sharing one only costs needless tries, and hardly any between whole words of four
 * letters. So those take turns at the upper 12 bits, and the others at the lower 20.
 */
function nextBit(isWholeWord: boolean): number {
  const taken = [...bitOfStart.values()].filter((bit) => bit >>> 20 > 0 === isWholeWord).length
  return 1 << (isWholeWord ? 20 + (taken % 12) : taken % 20)
}

function bitOf(start: Start): number {
  const compared = start.slice(0, START_LENGTH)
  const known = bitOfStart.get(String(compared))
  if (known !== undefined) return known
  const bit = nextBit(typeof compared === 'string' && compared.length === START_LENGTH)
  bitOfStart.set(String(compared), bit)
  markPair(firstPairs, compared, bit)
  markPair(secondPairs, compared.slice(2), bit)
  return bit
}

/** A match that begins with none of `starts` is missed. Call this as a module loads, before anything is scanned. */
export function search(pattern: RegExp, starts: Start[]): Search {
  const bits = starts.map(bitOf).reduce((all, bit) => all | bit)
  const made = { pattern, sticky: new RegExp(pattern, `${pattern.flags}y`), bits }
  SEARCHES.push(made)
  return made
}

/** Adds the places among the chunk's first `length`. Each is an offset, and then the bits of what may start there. */
function scanChunk(length: number, offset: number, places: number[]): void {
  // V8 would fetch the module's constants anew for each character.
  const [view, firsts, seconds] = [units, firstPairs, secondPairs]
  let window = 0
  for (let at = -3; at < length; at++) {
    window = (window << 8) | byteOf(view.getUint16(2 * (at + 3), true))
    const bits = firsts[window >>> 16]! & seconds[window & 0xffff]!
    if (bits !== 0 && at >= 0) places.push(offset + at, bits)
  }
}

/** A copy of the text is read several times faster than the string. */
function scan(text: string, start: number, end: number, places: number[]): void {
  for (let from = start; from < end; from += CHUNK) {
    const length = Math.min(CHUNK, end - from)
    chunk.write(text.slice(from, from + length + START_LENGTH), 'utf16le')
    scanChunk(length, from, places)
  }
}

/** A text that is being redacted. Each step searches it as the steps before have left it. */
export class ScannedText {
  #text: string
  #places: number[] | undefined

  constructor(text: string) {
    this.#text = text
  }

  get text(): string {
    return this.#text
  }

  /** What `matchAll` would give. */
  *matches({ sticky, bits }: Search): Generator<RegExpExecArray> {
    const text = this.#text
    if (!this.#places) scan(text, 0, text.length, (this.#places = []))
    const places = this.#places
    for (let at = 0, floor = 0; at < places.length; at += 2) {
      if ((places[at + 1]! & bits) === 0 || places[at]! < floor) continue
      sticky.lastIndex = places[at]!
      const match = sticky.exec(text)
      if (!match) continue
      floor = sticky.lastIndex
      yield match
    }
  }

  has(wanted: Search): boolean {
    return !this.matches(wanted).next().done
  }

  /** As `applyEdits`. The places move with the text, and only what is new is scanned. */
  edit(edits: Edit[]): void {
    if (edits.length === 0) return
    const old = this.#places
    this.#text = applyEdits(this.#text, edits)
    if (!old) return
    const places: number[] = []
    let at = 0
    let shift = 0
    let floor = 0
    for (const { start, end, text } of withoutOverlaps(edits)) {
      const from = Math.max(floor, start - START_LENGTH)
      for (; at < old.length && old[at]! < end; at += 2) {
        if (old[at]! < from) places.push(old[at]! + shift, old[at + 1]!)
      }
      scan(this.#text, from + shift, start + shift + text.length, places)
      shift += text.length - (end - start)
      floor = end
    }
    for (; at < old.length; at += 2) places.push(old[at]! + shift, old[at + 1]!)
    this.#places = places
  }
}
