import { endianness } from 'node:os'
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
const units = new Uint16Array(CHUNK + START_LENGTH)
const chunk = Buffer.from(units.buffer)
const isBigEndian = endianness() === 'BE'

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

/** Each place is two numbers: its offset, and the bits of what may start there. A page has thousands. */
class Places {
  numbers = new Int32Array(16)
  length = 0

  push(offset: number, bits: number): void {
    if (this.length === this.numbers.length) {
      const full = this.numbers
      this.numbers = new Int32Array(4 * full.length)
      this.numbers.set(full)
    }
    this.numbers[this.length++] = offset
    this.numbers[this.length++] = bits
  }
}

/** The bits of what may start at a place in the chunk. */
function bitsAt(at: number): number {
  const pairAt = (first: number): number => (byteOf(units[first]!) << 8) | byteOf(units[first + 1]!)
  return firstPairs[pairAt(at)]! & secondPairs[pairAt(at + 2)]!
}

/** The next place in the chunk that has any bits, or `end`. This runs for each character, so it calls and stores nothing. */
function nextPlace(from: number, end: number): number {
  // V8 would fetch the module's constants anew each time.
  const codes = units,
    firsts = firstPairs,
    seconds = secondPairs
  let window = (byteOf(codes[from]!) << 16) | (byteOf(codes[from + 1]!) << 8) | byteOf(codes[from + 2]!)
  for (let at = from; at < end; at++) {
    window = (window << 8) | byteOf(codes[at + 3]!)
    if ((firsts[window >>> 16]! & seconds[window & 0xffff]!) !== 0) return at
  }
  return end
}

/** A copy of the text is read much faster than the string. */
function scan(text: string, start: number, end: number, places: Places): void {
  for (let from = start; from < end; from += CHUNK) {
    const length = Math.min(CHUNK, end - from)
    chunk.write(text.slice(from, from + length + START_LENGTH), 'utf16le')
    if (isBigEndian) chunk.swap16()
    for (let at = nextPlace(0, length); at < length; at = nextPlace(at + 1, length))
      places.push(from + at, bitsAt(at))
  }
}

/** A text that is being redacted. Each step searches it as the steps before have left it. */
export class ScannedText {
  #text: string
  #places: Places | undefined

  constructor(text: string) {
    this.#text = text
  }

  get text(): string {
    return this.#text
  }

  /** What `matchAll` would give. */
  *matches({ sticky, bits }: Search): Generator<RegExpExecArray> {
    const text = this.#text
    if (!this.#places) scan(text, 0, text.length, (this.#places = new Places()))
    const { numbers, length } = this.#places
    for (let at = 0, floor = 0; at < length; at += 2) {
      if ((numbers[at + 1]! & bits) === 0 || numbers[at]! < floor) continue
      sticky.lastIndex = numbers[at]!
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
    this.#text = applyEdits(this.#text, edits)
    if (!this.#places) return
    const { numbers: old, length } = this.#places
    const places = new Places()
    let at = 0
    let shift = 0
    let floor = 0
    for (const { start, end, text } of withoutOverlaps(edits)) {
      const from = Math.max(floor, start - START_LENGTH)
      for (; at < length && old[at]! < end; at += 2) {
        if (old[at]! < from) places.push(old[at]! + shift, old[at + 1]!)
      }
      scan(this.#text, from + shift, start + shift + text.length, places)
      shift += text.length - (end - start)
      floor = end
    }
    for (; at < length; at += 2) places.push(old[at]! + shift, old[at + 1]!)
    this.#places = places
  }
}
