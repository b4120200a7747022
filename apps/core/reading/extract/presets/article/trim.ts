import type { Element } from 'domhandler'
import { holds, isHeading, textOf, type Box } from './boxes.ts'
import type { Content } from './find-content.ts'
import { boxesIn, isClutter } from './layout.ts'
import { hasFigure, isAppeal, isLabel, isPointer } from './wording.ts'

/** Sizes, in letters. */
const SHORT_LINE = 60
const LONGEST_NOTE = 250
const LEAST_HEADLINE = 20
/** At most this many lines are taken from each end of a story. */
const MOST_EDGE_LINES = 6
const LIST_PARTS = new Set(['li', 'dt', 'dd', 'td', 'th', 'tr', 'tbody'])

/** A name or a date in a sentence or a cell is part of it, whatever its class. */
function isInSentence(box: Box): boolean {
  let block = box
  for (let steps = 0; block.isInline && block.parent && steps < 10; steps++) block = block.parent
  if (block === box || box.size > SHORT_LINE || isHeading(block)) return false
  return block.name === 'td' || block.lineSize - box.size > LEAST_HEADLINE * (box.linked > 0 ? 3 : 1)
}

/** Outside stories, a date, a list of details or a note in the margin is part of the text. */
function isPartOfDocument(box: Box): boolean {
  const { class: classes = '' } = box.element?.attribs ?? {}
  if (box.linked > box.size / 5) return false
  if (box.name === 'dl' || (box.size < SHORT_LINE && /(?:\b|_)date|Date/.test(classes))) return true
  // With no class, it was named by an id, which a manual makes from the section's subject.
  const isNamedByChance =
    /\bsidebar\b/.test(classes) || (box.name === 'div' && !classes && box.children.some(isHeading))
  return isNamedByChance && box.children.some(({ name }) => name === 'p')
}

function isUnwantedRole(box: Box, { kind, root, layout }: Content): boolean {
  const role = layout.roles.get(box)
  if (!isClutter(role)) return false
  if (role === 'hidden' || role === 'comments') return true
  if (box.hasCode || (isInSentence(box) && box.size > 1)) return false
  if (kind !== 'story' && isPartOfDocument(box)) return false
  if (role === 'teaser') return kind === 'story'
  if (role === 'caption')
    return kind === 'story' && !box.hasImage && !box.parent?.hasTable && !box.parent?.hasCode
  if (role === 'frame') return true
  // Quoted posts come in wrappers with names such as `social-embed`.
  if (box.hasTable || (box.hasQuote && !/pull/i.test(box.element?.attribs.class ?? ''))) return false
  if (kind !== 'guess') return true
  return (
    box.size < Math.max(LONGEST_NOTE, root.size / 3) &&
    !/excerpt|teaser/i.test(box.element?.attribs.class ?? '')
  )
}

/** In a manual or a wiki, lists of links are content. Code, tables and headings with anchors tell one. */
function isReference({ root, layout }: Content): boolean {
  const headings = boxesIn(root, layout, (box) => isClutter(layout.roles.get(box))).filter(isHeading)
  const anchored = headings.filter((box) => [box, ...box.children].some(({ element }) => element?.attribs.id))
  return root.hasCode || root.hasTable || anchored.length > 1
}

/** Little but links to the same site, each as long as a headline. */
function isOtherStories({ size, siteLinked, siteLinks }: Box): boolean {
  return siteLinked > 0.75 * size && siteLinked / siteLinks > LEAST_HEADLINE
}

function isOneLine(box: Box): boolean {
  return box.size > 0 && box.size === box.lineSize && box.size <= LONGEST_NOTE
}

function isInterruption(box: Box, keepsLinks: boolean): boolean {
  if (
    box.isInline ||
    box.isInTable ||
    box.isInCode ||
    box.hasCode ||
    box.hasTable ||
    LIST_PARTS.has(box.name)
  )
    return false
  if (!keepsLinks && isOtherStories(box) && box.parent?.name !== 'li') return true
  if (!isOneLine(box)) return false
  const text = textOf(box)
  return isLabel(text) || (box.linked > 0 && isPointer(text))
}

/** A section's name, a time or a count, in a box of its own. */
function isStray(box: Box): boolean {
  const isLoose =
    ['div', 'header', 'section', 'address'].includes(box.name) && !box.isInTable && !box.isInCode
  if (!isLoose || !isOneLine(box) || box.size >= SHORT_LINE) return false
  const text = textOf(box)
  return !/[.!?…。！？؟:"”»]$/.test(text) && !hasFigure(text)
}

/** The lines at the start of a list that are no part of the text. None if that is all there is. */
function edge(lines: Box[], isEdge: (box: Box) => boolean): Box[] {
  const end = lines.slice(0, MOST_EDGE_LINES + 1).findIndex((box) => !isEdge(box))
  return lines.slice(0, Math.max(0, end))
}

/** A last heading was that of something left out. */
function isClosingLine(box: Box): boolean {
  if (isHeading(box) || isStray(box)) return true
  return (
    isOneLine(box) && !box.isInTable && !box.isInCode && !LIST_PARTS.has(box.name) && isAppeal(textOf(box))
  )
}

/** The elements inside the content's root that are not content. The headline is one, since it is a field of its own. */
export function omittedFrom(content: Content): Set<Element> {
  const { kind, root, first, last, layout } = content
  const { headline } = layout
  const keepsLinks = kind !== 'story' || isReference(content)
  const isAboveHeadline = (box: Box): boolean =>
    headline !== null &&
    box.last < headline.first &&
    box.parent !== null &&
    holds(box.parent, headline) &&
    root.parent !== null &&
    box.size < SHORT_LINE &&
    !box.isInline &&
    !box.hasImage &&
    !box.hasCode &&
    !box.hasTable &&
    !box.isInTable
  const omitted: Box[] = []
  const kept = boxesIn(root, layout, (box) => {
    const isOmitted =
      box === headline ||
      box.last < first ||
      box.first > last ||
      isAboveHeadline(box) ||
      isUnwantedRole(box, content) ||
      (kind === 'story' && !holds(box, headline) && isInterruption(box, keepsLinks))
    if (isOmitted) omitted.push(box)
    return isOmitted
  })
  // Where the root has text of its own, the boxes in it do not show where that begins and ends.
  if (kind === 'story' && root.lineSize < SHORT_LINE) {
    const lines = kept.filter((box) => box.lineSize > 0)
    omitted.push(...edge(lines, isStray), ...edge(lines.toReversed(), isClosingLine))
  }
  return new Set(omitted.flatMap(({ element }) => element ?? []))
}
