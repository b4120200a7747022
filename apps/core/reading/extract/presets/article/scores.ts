import { holds, isHeading, type Box } from './boxes.ts'
import { isClutter, type Layout } from './layout.ts'

export interface Scores {
  /** How much running text a box has, less its links and labels. Clutter inside it does not count. */
  of: (box: Box) => number
  /** The same, reduced for a box that is inside clutter or far from the headline. */
  trusted: (box: Box) => number
}

/** A line shorter than this is more often a label than a sentence. */
const LABEL_SIZE = 25
/** This much text between the headline and a box halves its score. */
const HALVING_DISTANCE = 2000
/** One long list of links must not outweigh the text around it. */
const LOWEST_SCORE = -100
/** Names can be wrong, so text inside clutter still wins where there is much more of it. */
const TRUST = { comments: 0.05, clutter: 0.25, beforeHeadline: 0.3 }
const SHORT_BY_NATURE = new Set(['li', 'td', 'th', 'dt', 'dd', 'pre'])

function lineScore(box: Box): number {
  const { lineSize, lineLinked, name } = box
  const unlinked = lineSize - lineLinked
  if (lineLinked > 2 * unlinked) return -lineLinked / 2
  if (isHeading(box)) return 0
  if (SHORT_BY_NATURE.has(name) || box.isInCode) return Math.max(unlinked / 2, unlinked - LABEL_SIZE)
  return Math.max(name === 'p' ? unlinked / 4 : -unlinked / 4, unlinked + lineLinked / 2 - LABEL_SIZE)
}

export function scoresOf({ boxes, roles, headline }: Layout): Scores {
  const scores = new Float64Array(boxes.length)
  for (const box of boxes.toReversed()) {
    const score = (scores[box.first] ?? 0) + lineScore(box)
    scores[box.first] = score
    if (!box.parent || isClutter(roles.get(box))) continue
    scores[box.parent.first] = (scores[box.parent.first] ?? 0) + Math.max(score, LOWEST_SCORE)
  }

  const trusted = new Float64Array(boxes.length)
  const trusts = new Float64Array(boxes.length)
  let distance = 0
  for (const box of boxes) {
    const role = roles.get(box)
    const outer = box.parent ? (trusts[box.parent.first] ?? 1) : 1
    const trust = Math.min(outer, role === 'comments' ? TRUST.comments : isClutter(role) ? TRUST.clutter : 1)
    const isBefore = headline !== null && box.last < headline.first
    const nearness = isBefore
      ? TRUST.beforeHeadline
      : holds(box, headline)
        ? 1
        : 1 / (1 + distance / HALVING_DISTANCE)
    trusts[box.first] = trust
    trusted[box.first] = (scores[box.first] ?? 0) * trust * nearness
    if (headline && box.first > headline.last && trust === 1) distance += Math.max(0, lineScore(box))
  }
  return { of: (box) => scores[box.first] ?? 0, trusted: (box) => trusted[box.first] ?? 0 }
}
