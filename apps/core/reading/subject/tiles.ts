import type { Element } from 'domhandler'
import type { Line } from './content.ts'

/** An element with a link in it, which is a tile if it has siblings like it. */
export interface Candidate {
  element: Element
  href: string
  lines: Line[]
}

/** Their classes often differ from one entry to the next. */
const ENTRY_TAGS = new Set(['li', 'tr', 'article'])
const TILE_NAME = /card|tile/i
const LINES_BEFORE_NAME = 3

/** Siblings with the same key are made by the same template. */
export function templateKey({ name, attribs }: Element): string {
  return ENTRY_TAGS.has(name) ? name : `${name}.${/[^\s\d]+/.exec(attribs.class ?? '')?.[0] ?? ''}`
}

function countTargets(candidates: Candidate[]): number {
  return new Set(candidates.map(({ href }) => href)).size
}

function isPriced({ lines }: Candidate): boolean {
  return lines.some(({ hasPrice, tile }) => hasPrice && tile !== 'priced')
}

/** A paragraph with a link in it is no tile: a tile has a link for its name, or for all of it. */
function isNamedByLink({ lines }: Candidate): boolean {
  return lines.slice(0, LINES_BEFORE_NAME + 1).some(({ isLink }) => isLink)
}

/** A listing of one has no siblings to go by. */
function isLoneTile(candidate: Candidate): boolean {
  const { element, lines } = candidate
  const looksLikeEntry = ENTRY_TAGS.has(element.name) || TILE_NAME.test(element.attribs.class ?? '')
  return (
    element.name !== 'tr' &&
    looksLikeEntry &&
    lines[0]?.isLink === true &&
    !lines[0].hasPrice &&
    isPriced(candidate)
  )
}

export function markTiles(siblings: Candidate[]): void {
  if (siblings.length < 2 && !siblings.some(isLoneTile)) return
  const priced = siblings.filter(isPriced)
  const named = siblings.filter(isNamedByLink)
  if (countTargets(priced) >= 2 || siblings.every(isLoneTile))
    for (const line of priced.flatMap(({ lines }) => lines)) line.tile = 'priced'
  else if (countTargets(named) >= 3)
    for (const line of named.flatMap(({ lines }) => lines)) line.tile ??= 'plain'
}
