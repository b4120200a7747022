import { isDocument, type Element } from 'domhandler'
import { foldSpaces, isHidden } from '../../../html/text.ts'
import { mainHeadingOf } from '../../../subject/page-parts.ts'
import type { Page } from '../../page.ts'
import { schemaValues } from '../../structured-data/schema-path.ts'
import { BLOCKS, soleText } from '../../values/markdown/elements.ts'
import { firstOf } from '../../values/values.ts'
import { walk } from '../../walk.ts'
import { holds, isHeading, isMain, textOf, type Box } from './boxes.ts'
import { roleOf, type Role } from './markup-roles.ts'

export interface Headline {
  title: string | null
  /** Where the page shows it. */
  box: Box | null
}

const LONGEST_TITLE = 300
const MOST_CANDIDATES = 300
const MOST_H1S = 3
const SEPARATOR = /( [-|–—·•»«/:]+ | ?[|｜] ?|: )/
/** What generators put after a heading as a link to it. */
const PERMALINK = /\s?[¶§🔗\p{Co}]$|(?<!\b[A-Z])\s?#$|\s?\[edit\]$/u

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')
}

function schemaText(page: Page, path: string): string | undefined {
  for (const values of schemaValues(page, path, false)) {
    const text = firstOf(values, 'text', page)
    if (text !== null) return String(text)
  }
}

function siteNamesOf(page: Page): Set<string> {
  const host = URL.parse(page.url)?.hostname.replace(/^www\./, '') ?? ''
  const names = [
    ...page.meta('og:site_name'),
    ...page.meta('application-name'),
    host,
    ...host.split('.').slice(-3, -1),
  ]
  names.push(schemaText(page, 'Article.publisher.name') ?? '', schemaText(page, 'WebSite.name') ?? '')
  return new Set(names.map(lettersOf).filter(Boolean))
}

/** An `<h1>` above `<main>` is the site's name, if the title consists of it and of the first heading in `<main>`. */
function shownSiteName(title: string, boxes: Box[]): string | null {
  const main = boxes.find(isMain)
  const above = main && boxes.find((box) => box.name === 'h1' && box.last < main.first)
  const inside = above && boxes.find((box) => isHeading(box) && holds(main, box))
  if (!inside) return null
  const [site, own] = [lettersOf(textOf(above)), lettersOf(textOf(inside))]
  return own && [site + own, own + site].includes(lettersOf(title)) ? site : null
}

function withoutSiteName(title: string, siteNames: Set<string>): string {
  // Parts and separators take turns.
  const pieces = title.split(SEPARATOR)
  for (let at = 2; at < pieces.length; at += 2) {
    if (siteNames.has(lettersOf(pieces.slice(at).join('')))) return pieces.slice(0, at - 1).join('')
    if (siteNames.has(lettersOf(pieces.slice(0, at - 1).join('')))) return pieces.slice(at).join('')
  }
  return title
}

/** A site that does not declare its name most often puts it last. */
function withoutLastPart(title: string): string {
  const [, start = '', mark, end = ''] = /^(.+)( [-–—·•»] |[|｜])(.+)$/.exec(title) ?? []
  return mark && (mark.length === 1 || end.length <= Math.max(20, start.length)) ? start.trim() : title
}

/** A power is written with `^`, so that its digits do not join the number before it. */
function headingText({ element }: Box): string {
  let text = ''
  const cross = ({ name }: Element): void => {
    if (name === 'br' || BLOCKS.has(name)) text += ' '
  }
  const enter = (inner: Element): boolean => {
    if (isHidden(inner)) return false
    if (inner.name === 'sup' && /^[-−]?\d/.test(soleText(inner)) && /\d$/.test(text)) text += '^'
    cross(inner)
    return true
  }
  if (element) walk(element, { enter, leave: cross, text: (data) => (text += data) })
  return foldSpaces(text).replace(PERMALINK, '')
}

function isHomeLink(box: Box | null): boolean {
  return /^(?:\/|https?:\/\/[^/?]+\/?)$/.test(box?.element?.attribs.href ?? '')
}

function mayBeHeadline(box: Box): boolean {
  if (box.size === 0 || box.size > LONGEST_TITLE || box.last - box.first > 50) return false
  if ([box, box.parent, ...box.children].some(isHomeLink)) return false
  return isHeading(box) || /title|headline/i.test(box.element?.attribs.class ?? '')
}

/** A bar that stays on the screen often repeats the headline. */
function isInFrame(box: Box): boolean {
  const known = new Map<string, Role | null>()
  for (let at: Box | null = box, level = 0; at?.element && level < 6; at = at.parent, level++)
    if (['frame', 'hidden'].includes(roleOf(at.element, known) ?? '')) return true
  return false
}

/** The heading that says most of what the page declares as its title. */
function matchingHeading(boxes: Box[], titles: string[], siteNames: Set<string>): Box | null {
  const declared = titles.map(lettersOf).filter(Boolean)
  const candidates = boxes.filter(mayBeHeadline)
  const h1s = candidates.filter(({ name }) => name === 'h1')
  let best: { box: Box | null; score: number } = { box: null, score: 0.5 }
  for (const box of new Set([...h1s, ...candidates].slice(0, MOST_CANDIDATES))) {
    const letters = lettersOf(textOf(box))
    if (!letters || siteNames.has(letters)) continue
    const shares = declared.map((title) => {
      if (title.includes(letters))
        return letters.length / title.length + (title.startsWith(letters) ? 0.2 : -0.2)
      return letters.includes(title) ? title.length / letters.length : 0
    })
    const share = Math.max(0, ...shares)
    // Where every section has an `<h1>`, the tag says little.
    const weight = box.name === 'h1' && (h1s.length <= MOST_H1S || share > 0.6) ? 2 : isHeading(box) ? 1 : 0.7
    const score = share * weight - (box.linked > 0 ? 0.1 : 0)
    if (score <= best.score) continue
    const placed = score - (isInFrame(box) ? 0.05 : 0)
    if (placed > best.score) best = { box, score: placed }
  }
  return best.box
}

/** For a page whose heading is worded differently from its declared title, or which declares none. */
function ownHeading(page: Page, boxes: Box[], siteNames: Set<string>): Box | null {
  if (!page.root) return null
  const heading = isDocument(page.root) ? mainHeadingOf(page.root, page.title()) : page.heading()
  if (!heading || (heading.name !== 'h1' && page.title() !== '')) return null
  const box = boxes.find(({ element }) => element === heading)
  return box && box.size <= LONGEST_TITLE && !siteNames.has(lettersOf(textOf(box))) ? box : null
}

export function headlineOf(page: Page, boxes: Box[]): Headline {
  const siteNames = siteNamesOf(page)
  const shownName = shownSiteName(page.title(), boxes)
  if (shownName) siteNames.add(shownName)
  const titles = [
    schemaText(page, 'Article.headline'),
    page.meta('og:title')[0],
    page.meta('twitter:title')[0],
    page.title(),
  ]
    .map((title) => withoutSiteName(foldSpaces(title?.slice(0, LONGEST_TITLE) ?? ''), siteNames))
    .filter((title) => title !== '' && !siteNames.has(lettersOf(title)))
  const box = matchingHeading(boxes, titles, siteNames) ?? ownHeading(page, boxes, siteNames)
  if (box) return { title: headingText(box) || null, box }
  // A home page may have no other title than the site's name.
  const [title = page.title().slice(0, LONGEST_TITLE)] = titles
  return { title: (title === page.title() ? withoutLastPart(title) : title) || null, box }
}
