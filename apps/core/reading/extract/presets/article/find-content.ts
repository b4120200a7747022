import { around, holds, isHeading, styleOf, type Box } from './boxes.ts'
import { boxesIn, isClutter, isInClutter, withComments, type Layout } from './layout.ts'
import { scoresOf, type Scores } from './scores.ts'
import { threadAround } from './thread.ts'

/** What a page says of itself in its structured data and meta tags, or by showing a date. */
export type Claim = 'story' | 'thread' | 'product' | null

export interface Content {
  /**
   * A `story` is the running text alone. A `document` is all that belongs under its headline.
   * A `guess` is for a page where no text stands out.
   */
  kind: 'story' | 'document' | 'guess'
  layout: Layout
  root: Box
  /** The positions of the first and the last box that belong to it. */
  first: number
  last: number
  /** Links and teasers that were left out have more text than the story. */
  mayBeListing?: boolean
}

/** Scores of about a short sentence, a long one, and two paragraphs. */
const [SENTENCE, LONG_SENTENCE, PARAGRAPHS] = [20, 80, 400]
/** A box with this share of the text is the text. Less is enough for one that is named as an article's body. */
const MAIN_SHARE = 0.75
const NAMED_BODY_SHARE = 0.4
/** These are parts of a text, and never the whole of it. */
const TEXT_PARTS = new Set('p pre blockquote ul ol li dl dt dd table thead tbody tr figure'.split(' '))
const TABLE_FRAME = new Set(['table', 'tbody', 'tr'])

/** Of equals the last, which is the innermost. */
function highest(boxes: Box[], score: (box: Box) => number): Box | undefined {
  let best: Box | undefined
  for (const box of boxes) if (!best || score(box) >= score(best)) best = box
  return best
}

function isContainer(box: Box): boolean {
  return !TEXT_PARTS.has(box.name) && !box.isInCode && !box.isInTable && !isHeading(box)
}

/** The tag of the subheading with which a box begins. */
function openingHeading(box: Box, { headline }: Layout): string | null {
  const opening = box.children.find(({ size }) => size > 0)
  return opening && opening !== headline && isHeading(opening) ? opening.name : null
}

/** Sections of links, code or figures score little, so the best box may be only one section of several. */
function hasOtherSections(box: Box, layout: Layout): boolean {
  const heading = openingHeading(box, layout)
  const others = box.parent?.children.filter((one) => one !== box && !isClutter(layout.roles.get(one))) ?? []
  if (isClutter(layout.roles.get(box)) || holds(box, layout.headline)) return false
  if (others.some((one) => one.hasCode || (one.name === 'table' && one.hasTable))) return true
  return (
    heading !== null &&
    others.some((one) => styleOf(one) === styleOf(box) && openingHeading(one, layout) === heading)
  )
}

function widened(best: Box, layout: Layout): Box {
  let box = best
  while (box.parent && hasOtherSections(box, layout)) box = box.parent
  return box
}

/** Whether `child` is only a part of the text in `box`, however large a part. */
function isPartOf(box: Box, child: Box, layout: Layout, scores: Scores): boolean {
  const { roles } = layout
  const others = box.children.filter(
    (one) => one !== child && !isClutter(roles.get(one)) && scores.of(one) > 0,
  )
  const paragraphs = others.filter((one) => TEXT_PARTS.has(one.name) && scores.of(one) > 2 * SENTENCE)
  if (paragraphs.length > 1 || box.lineSize > PARAGRAPHS / 2) return true
  if (others.some((one) => one.hasCode || one.hasTable)) return true
  return hasOtherSections(child, layout) || (paragraphs.length > 0 && openingHeading(child, layout) !== null)
}

/** Goes down to the box that has nearly all the text, which leaves out summaries and notes around it. */
function narrowed(start: Box, layout: Layout, scores: Scores): Box {
  const { roles } = layout
  const isSkipped = (box: Box): boolean => isClutter(roles.get(box))
  const bodies = boxesIn(start, layout, isSkipped).filter(
    (box) => roles.get(box) === 'body' && isContainer(box),
  )
  const body = highest(bodies, scores.trusted)
  let core = body && scores.trusted(body) > NAMED_BODY_SHARE * scores.trusted(start) ? body : start
  const least = MAIN_SHARE * scores.of(core)
  for (let box = core; ;) {
    const child = highest(
      box.children.filter((one) => !isSkipped(one)),
      scores.of,
    )
    if (!child || scores.of(child) < least || isPartOf(box, child, layout, scores)) return core
    if (isContainer(child)) core = child
    else if (!TABLE_FRAME.has(child.name)) return core
    box = child
  }
}

/** Boxes made like the core or like those around it: the other parts of a text that advertisements divide. */
function otherParts(core: Box, start: Box, layout: Layout, scores: Scores): Box[] {
  const { roles, headline } = layout
  const lookOf = ({ name, element }: Box): string | null =>
    element?.attribs.class || name === 'section'
      ? `${name} ${element?.attribs.class?.replace(/\d+/g, '')}`
      : null
  const coreLook = lookOf(core)
  const childLooks = new Map<Box | null, string | null>()
  for (let at: Box | null = core; at && at !== start && !holds(at, headline); at = at.parent)
    childLooks.set(at.parent, lookOf(at))
  return boxesIn(start, layout, (box) => box === core || isClutter(roles.get(box))).filter((box) => {
    const look =
      scores.trusted(box) > SENTENCE && !holds(box, core) && !holds(box, headline) ? lookOf(box) : null
    return look !== null && (look === coreLook || look === childLooks.get(box.parent))
  })
}

/** Code, a table of data, or a list that is not one of links. */
function isFacts(box: Box): boolean {
  if (box.name === 'pre' || (box.name === 'table' && box.isInTable)) return true
  const isList = ['ul', 'ol', 'dl'].includes(box.name) && box.children.length > 1
  return isList && box.linked < box.size / 5
}

/** These score little, so they are often beside the running text and not in it, as a recipe's ingredients are. */
function factsBeside(core: Box, layout: Layout): Box[] {
  const { roles, headline } = layout
  if (!headline) return []
  const isSkipped = (box: Box): boolean =>
    box === core || box.last < headline.first || isClutter(roles.get(box)) || isFacts(box.parent ?? box)
  const isSectionOfFacts = (box: Box): boolean =>
    !holds(box, core) &&
    openingHeading(box, layout) !== null &&
    box.children.some((one) => isFacts(one) && !isSkipped(one))
  return boxesIn(around(core, headline), layout, isSkipped).filter(
    (box) => isFacts(box) || isSectionOfFacts(box),
  )
}

/** The size of the teasers and the lines of links that follow the headline, outside the site's own frame. */
function listedSize(best: Box, layout: Layout): number {
  const { roles, headline, main } = layout
  const scope = main && holds(main, best) ? main : around(best, headline ?? best)
  const isSkipped = (box: Box): boolean => isClutter(roles.get(box.parent ?? box)) || box.last < best.first
  const sizeOf = (box: Box): number => {
    if (isClutter(roles.get(box))) return roles.get(box) === 'teaser' ? box.size : 0
    return box.lineLinked > box.lineSize / 2 && !box.isInTable ? box.lineSize : 0
  }
  return boxesIn(scope, layout, isSkipped).reduce((total, box) => total + sizeOf(box), 0)
}

export function wholeOf(root: Box, kind: Content['kind'], layout: Layout): Content {
  return { kind, layout, root, first: root.first, last: root.last }
}

function storyOf(core: Box, parts: Box[], layout: Layout): Content {
  const story = wholeOf(core, 'story', layout)
  for (const part of parts) {
    story.root = around(story.root, part)
    story.first = Math.min(story.first, part.first)
    story.last = Math.max(story.last, part.last)
  }
  return story
}

function documentOf(best: Box, layout: Layout): Content {
  const { main, headline } = layout
  if (main && holds(main, best)) return wholeOf(main, 'document', layout)
  if (!headline || isInClutter(best, layout)) return wholeOf(best, 'document', layout)
  // In a table for layout, the other cells hold the menus.
  let root = best
  while (root.parent && root.name !== 'td' && !holds(root, headline)) root = root.parent
  return wholeOf(root, 'document', layout)
}

/** A few sentences on a page that is mostly links or teasers only introduce them. */
function isIntroduction(best: Box, layout: Layout, scores: Scores): boolean {
  if (scores.of(best) > PARAGRAPHS) return false
  const isSkipped = (box: Box): boolean =>
    isClutter(layout.roles.get(box)) && layout.roles.get(box) !== 'teaser'
  const shown = boxesIn(layout.main ?? layout.boxes[0], layout, isSkipped)
  return shown.reduce((total, box) => total + box.lineSize, 0) > 5 * scores.of(best)
}

/** Text in clutter counts only if it is long, and the page has not marked another part as its main one. */
function isTooWeak(best: Box, layout: Layout, scores: Scores): boolean {
  if (!isInClutter(best, layout)) return scores.of(best) < LONG_SENTENCE
  return scores.of(best) < PARAGRAPHS || (layout.main !== null && !holds(layout.main, best))
}

/** Several comments, and little else to read. */
function isDiscussion(best: Box, isWeak: boolean, { boxes, roles }: Layout): boolean {
  const comments = boxes.filter((box) => roles.get(box) === 'comments' && box.size - box.linked > SENTENCE)
  return comments.length > 2 && (isWeak || comments.some((box) => holds(box, best)))
}

export function findContent(whole: Layout, claim: Claim): Content {
  const layout = claim === 'thread' ? withComments(whole) : whole
  const { boxes, roles, main } = layout
  const scores = scoresOf(layout)
  const best = widened(highest(boxes.filter(isContainer), scores.trusted) ?? boxes[0], layout)

  const isWeak = isTooWeak(best, layout, scores)
  if (isDiscussion(best, isWeak, layout)) return wholeOf(main ?? boxes[0], 'guess', withComments(layout))
  if (isWeak || (claim === null && isIntroduction(best, layout, scores)))
    return wholeOf(main ?? boxes[0], 'guess', layout)

  const core = narrowed(best, layout, scores)
  const thread = threadAround(core, layout)
  if (thread) return wholeOf(around(thread, best), 'document', layout)
  const isStory = claim === 'story' || (claim === null && roles.get(core) === 'body')
  if (!isStory) return documentOf(best, layout)
  const mayBeListing = roles.get(core) !== 'body' && listedSize(best, layout) > scores.of(best)
  if (mayBeListing && scores.of(best) < PARAGRAPHS / 2) return wholeOf(main ?? boxes[0], 'guess', layout)
  const parts = [...otherParts(core, best, layout, scores), ...factsBeside(core, layout)]
  return { ...storyOf(core, parts, layout), mayBeListing }
}
