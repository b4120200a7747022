import { isHidden } from '../../../html/text.ts'
import { isFrame, isPageRoot } from '../../../subject/page-parts.ts'
import { holds, isHeading, isMain, styleOf, type Box } from './boxes.ts'
import { roleOf, type Role } from './markup-roles.ts'

/** A page's boxes, and what each is for. */
export interface Layout {
  boxes: [Box, ...Box[]]
  roles: ReadonlyMap<Box, Role>
  headline: Box | null
  /** The page's `<main>`, if it has text. */
  main: Box | null
}

/** Extras of one style that hold this share of a page's text are its content, as a page builder's widgets are. */
const CONTENT_SHARE = 0.4
const LEAST_CONTENT = 300
const LEAST_TEASERS = 3
const LARGEST_TEASER = 500

export function isClutter(role: Role | undefined): boolean {
  return role !== undefined && role !== 'body'
}

function groupedBy(boxes: Box[], keyOf: (box: Box) => string): Box[][] {
  const groups = new Map<string, Box[]>()
  for (const box of boxes) {
    const key = keyOf(box)
    if (!groups.get(key)?.push(box)) groups.set(key, [box])
  }
  return [...groups.values()]
}

/** The unlinked text in each box, without what is surely not content. */
function textSizes(boxes: Box[], roles: Map<Box, Role>): (box: Box | undefined) => number {
  const sizes = new Float64Array(boxes.length)
  const sizeOf = (box: Box | undefined): number => (box && sizes[box.first]) ?? 0
  for (const box of boxes.toReversed()) {
    const role = roles.get(box)
    sizes[box.first] = sizeOf(box) + box.lineSize - box.lineLinked
    if (box.parent && role !== 'frame' && role !== 'comments' && role !== 'hidden')
      sizes[box.parent.first] = sizeOf(box.parent) + sizeOf(box)
  }
  return sizeOf
}

function largeExtras(boxes: Box[], roles: Map<Box, Role>): Box[] {
  const sizeOf = textSizes(boxes, roles)
  const least = Math.max(LEAST_CONTENT, CONTENT_SHARE * sizeOf(boxes[0]))
  const extras = boxes.filter((box) => roles.get(box) === 'extra')
  return groupedBy(extras, ({ element }) => element?.attribs.class ?? '')
    .filter((group) => group.reduce((total, box) => total + sizeOf(box), 0) > least)
    .flat()
}

/** Small boxes of one style, side by side, each with a heading that links to another page of the site. */
function teasers(boxes: Box[]): Box[] {
  const headed = new Set<Box>()
  for (const box of boxes.toReversed()) {
    const isLinkedHeading = isHeading(box) && box.siteLinked > 0.8 * box.size
    if ((isLinkedHeading || headed.has(box)) && box.parent && box.parent.size <= LARGEST_TEASER)
      headed.add(box.parent)
  }
  return groupedBy([...headed], (box) => `${box.parent?.first} ${styleOf(box)}`)
    .filter((group) => group.length >= LEAST_TEASERS)
    .flat()
}

function isCaptionByPlace({ parent, hasImage, size }: Box): boolean {
  if (parent?.name !== 'figure' || hasImage || size === 0) return false
  return parent.hasImage && !parent.hasCode && !parent.hasTable && !parent.hasQuote
}

/** A label, a button or text for screen readers that is most of a cell or a list's entry, as in a checklist. */
function isValue({ element, name, parent, size }: Box): boolean {
  if (!element || isHidden(element)) return false
  const holder = parent?.isInline || parent?.name === 'div' ? parent.parent : parent
  if (!holder || (holder.name !== 'li' && !holder.isInTable)) return false
  return name === 'input' || (size > holder.size / 2 && (holder.isInTable || name === 'label'))
}

/** Takes the roles that the markup claims, and corrects them by the page's shape. */
export function layoutOf(boxes: Layout['boxes'], headline: Box | null): Layout {
  const known = new Map<string, Role | null>()
  const roles = new Map<Box, Role>()
  const main =
    boxes.find((box) => isMain(box) && box.size > 0 && box.element?.attribs.hidden === undefined) ?? null
  // A wrapper around the content is not clutter, whatever its class says.
  const isWrapper = (box: Box): boolean =>
    holds(box, headline) || holds(box, main) || box.size > 0.95 * boxes[0].size
  for (const box of boxes) {
    if (!box.element || !box.parent || box.isInCode || isPageRoot(box.element)) continue
    const role = roleOf(box.element, known) ?? (isCaptionByPlace(box) ? 'caption' : null)
    if (role === 'hidden' && isValue(box)) continue
    const isData = box.isInTable && !(box.name === 'table' && isFrame(box.element))
    if (role === 'body' || role === 'hidden' || (role && !isData && !isWrapper(box))) roles.set(box, role)
  }
  for (const box of largeExtras(boxes, roles)) roles.delete(box)
  for (const box of teasers(boxes))
    if ((roles.get(box) ?? 'extra') === 'extra' && !holds(box, headline)) roles.set(box, 'teaser')
  return { boxes, roles, headline, main }
}

/** The same page, with its comments counted as content. */
export function withComments(layout: Layout): Layout {
  return { ...layout, roles: new Map([...layout.roles].filter(([, role]) => role !== 'comments')) }
}

export function isInClutter(box: Box, { roles }: Layout, ignored?: Role): boolean {
  for (let at: Box | null = box; at; at = at.parent)
    if (isClutter(roles.get(at)) && roles.get(at) !== ignored) return true
  return false
}

/** The boxes inside `root`, in order, without those that `isSkipped` and what is in them. */
export function boxesIn(root: Box, { boxes }: Layout, isSkipped: (box: Box) => boolean): Box[] {
  const found: Box[] = []
  for (let box = boxes[root.first + 1]; box && box.first <= root.last;) {
    const skips = isSkipped(box)
    if (!skips) found.push(box)
    box = boxes[(skips ? box.last : box.first) + 1]
  }
  return found
}
