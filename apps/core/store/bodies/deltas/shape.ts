// An older body is a delta from a newer one. So the newest is whole, and the oldest can be deleted with no other work.
// These are the limits on which body may be whose base.

/** The most deltas that one read applies. */
export const MOST_DELTAS = 24
/** What a delta's row and its index entries take, roughly. */
const ROW_BYTES = 400

/** A body in a chain, without its bytes. */
export interface Link {
  hash: string
  /** Null if it is whole. */
  base: string | null
  size: number
  storedBytes: number
  /** Whether any snapshot that has it is a redacted one. */
  isRedacted: boolean
}

/** A page that was mostly rewritten stays whole: it reads faster, and ends the chain. */
export function isWorthADelta(deltaBytes: number, wholeBytes: number): boolean {
  return deltaBytes + ROW_BYTES <= wholeBytes / 2
}

/** Readers make room by a body's own size. So what a read loads, plus the largest body that it passes, is tied to that. */
function isLightEnough(chain: Link[]): boolean {
  const loaded = chain.reduce((sum, { storedBytes }) => sum + storedBytes, 0)
  return loaded + Math.max(...chain.map(({ size }) => size)) <= 4 * chain[0]!.size + 256 * 1024
}

/** For each body of a tree, the way from it up to the root, which is the tree's first. */
function pathsToRoot(tree: Link[]): Link[][] {
  const byHash = new Map(tree.map((link) => [link.hash, link]))
  const pathFrom = (link: Link): Link[] =>
    link === tree[0] ? [link] : [link, ...pathFrom(byHash.get(link.base!)!)]
  return tree.map(pathFrom)
}

/** Whether a redacted body would be rebuilt from one that may hold personal data. */
export function mixesRedaction(dependents: Link[], bases: Link[]): boolean {
  return dependents.some(({ isRedacted }) => isRedacted) && bases.some(({ isRedacted }) => !isRedacted)
}

/**
 * Whether a body may become a delta. `tree` is that body, as it would be stored, and then all that depend on it.
 * `bases` is its base, that one's base and so on.
 */
export function judgeLink(tree: Link[], bases: Link[]): 'allowed' | 'too_deep' | 'refused' {
  const isCycle = bases.some(({ hash }) => hash === tree[0]!.hash)
  if (isCycle || mixesRedaction(tree, bases)) return 'refused'
  const chains = pathsToRoot(tree).map((path) => [...path, ...bases])
  if (chains.some((chain) => chain.length - 1 > MOST_DELTAS)) return 'too_deep'
  return chains.every(isLightEnough) ? 'allowed' : 'refused'
}

/**
 * The body that would shorten the tree's longest chain most, if its base were the root itself. Such shortcuts keep
 * well over a hundred versions within the limit, for a few wider deltas. Undefined if none would help.
 */
export function bestShortcut(tree: Link[]): Link | undefined {
  const paths = pathsToRoot(tree)
  const longest = paths.reduce((a, b) => (b.length > a.length ? b : a))
  let best: { link?: Link; length: number } = { length: longest.length }
  for (const link of longest.slice(0, -2)) {
    const length = Math.max(
      ...paths.map((path) => (path.includes(link) ? path.indexOf(link) + 2 : path.length)),
    )
    if (length < best.length) best = { link, length }
  }
  return best.link
}
