import { matchesTarget, type Pattern, type Target } from './patterns.ts'

/**
 * A pattern can match only a target that has all of its literal text. So each pattern is filed under its key: the
 * run of up to six characters that is rarest in the list. One pass over a target then finds the few patterns to try.
 */
interface PatternIndex {
  /** Positions in the list, by the hash of their key. */
  byKey: Map<number, number[]>
  keyLengths: number[]
  /** Those with no literal text. */
  keyless: number[]
}

/** The characters compared so far, for a caller that checks many URLs and must know when to stop. */
export interface Work {
  done: number
}

export interface Match<Entry> {
  entry: Entry
  /** It was not tried, since the target has cost too much already. The caller must assume the worst. */
  isTooCostly: boolean
}

const LONGEST_KEY = 6
/** A list up to this long is as quick to try in full. */
const SHORT_LIST = 32
const COUNTERS = 1 << 16
/** What a step of matching, and looking up a key, cost in characters compared. */
const STEP = 10
const LOOK_UP = 3
// Each wildcard pattern searches the target once. Thousands that all come close to the longest URLs would take a
// second for each, so there is a limit.
const MOST_CHARACTERS_SEARCHED = 4_000_000

const indexes = new WeakMap<object, PatternIndex>()

/** FNV-1a, cut to a small integer. Two keys with one hash only add a pattern to try. */
function hashAt(text: string, from: number, length: number): number {
  let hash = 0x811c9dc5
  for (let at = from; at < from + length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash >>> 2
}

function forEachKey({ prefix, pieces }: Pattern, visit: (hash: number, length: number) => void): void {
  for (const literal of [prefix, ...pieces]) {
    const length = Math.min(literal.length, LONGEST_KEY)
    for (let from = 0; length > 0 && from + length <= literal.length; from++)
      visit(hashAt(literal, from, length), length)
  }
}

function buildIndex(list: { pattern: Pattern }[]): PatternIndex {
  const counts = new Uint32Array(COUNTERS)
  for (const { pattern } of list) forEachKey(pattern, (hash) => counts[hash % COUNTERS]!++)
  const byKey = new Map<number, number[]>()
  const keyLengths = new Set<number>()
  const keyless: number[] = []
  list.forEach(({ pattern }, position) => {
    const best = { hash: -1, length: 0, score: Infinity }
    forEachKey(pattern, (hash, length) => {
      // A short key is in many targets, however rare it is in the list.
      const score = counts[hash % COUNTERS]! * 8 ** (LONGEST_KEY - length)
      if (score < best.score) Object.assign(best, { hash, length, score })
    })
    if (best.length > 0) {
      keyLengths.add(best.length)
      if (!byKey.has(best.hash)) byKey.set(best.hash, [])
    }
    const filed = byKey.get(best.hash) ?? keyless
    filed.push(position)
  })
  return { byKey, keyLengths: [...keyLengths], keyless }
}

/** The positions of the patterns that may match, in order. */
function candidates(list: { pattern: Pattern }[], target: Target, work: Work): Iterable<number> {
  if (list.length <= SHORT_LIST) return list.keys()
  const index = indexes.get(list) ?? buildIndex(list)
  indexes.set(list, index)
  const found = new Set([index.keyless])
  for (const text of new Set([target.text, target.withOpenQuery])) {
    work.done += text.length * index.keyLengths.length * LOOK_UP
    for (const length of index.keyLengths) {
      for (let from = 0; from + length <= text.length; from++)
        found.add(index.byKey.get(hashAt(text, from, length)) ?? index.keyless)
    }
  }
  const positions = new Uint32Array(([] as number[]).concat(...found))
  work.done += positions.length * STEP
  return positions.sort()
}

/** The entries whose pattern matches, in the list's order. The list is indexed once, so it must never change. */
export function* matchesIn<Entry extends { pattern: Pattern }>(
  list: Entry[],
  target: Target,
  work: Work = { done: 0 },
): Generator<Match<Entry>, undefined> {
  let searched = 0
  for (const position of candidates(list, target, work)) {
    const entry = list[position]!
    const { prefix, pieces } = entry.pattern
    const search = pieces.length > 0 && target.text.startsWith(prefix) ? target.text.length : 0
    searched += search
    work.done += search + Math.min(prefix.length, target.text.length) + Math.min(pieces.length, search) * STEP
    if (searched > MOST_CHARACTERS_SEARCHED) {
      yield { entry, isTooCostly: true }
      return
    }
    if (matchesTarget(entry.pattern, target)) yield { entry, isTooCostly: false }
  }
}
