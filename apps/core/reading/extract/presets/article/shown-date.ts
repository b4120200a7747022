import type { Element } from 'domhandler'
import { neighbour } from '../../../html/elements.ts'
import { foldSpaces, isHidden, visibleText } from '../../../html/text.ts'
import type { Page } from '../../page.ts'
import { parseDate, parseDeclaredDate } from '../../values/date.ts'
import { isNamed } from '../../values/markdown/elements.ts'
import { walk } from '../../walk.ts'
import { holds, isHeading, styleOf, textOf, type Box } from './boxes.ts'
import { boxesIn, isInClutter, type Layout } from './layout.ts'

const MODIFIED =
  /updat|modifi|edited|revis|aktualisiert|geändert|mis à jour|a[ct]+ualizad|aggiornat|обновлен|更新|수정/i
const PUBLISHED = /publi|posted|veröffentlicht|опубликован|发布|發布|公開|投稿|입력/i
/** A label such as "Deadline:" says that the date is of something else. */
const OTHER_LABEL = /^(?!.*(?:\bdat[eau]|\bby\b|author|fecha))[^\d:]{3,}:/i
/** These say so too, with or without a colon. */
const OTHER_EVENT =
  /\b(?:deadline|clos(?:es|ing)|due|effective|valid|expir\w+|until|(?:start|end|event|hearing|meeting) date|version)\b/i
const RELEASE = /^\W*(?:v|version |release )?\d+\.\d+(?!\.\d{4})/i
const DATE_NAME = /date|time(?!line)|publish|posted|byline|meta|author/i
/** Without a full year or slashes, "4.2.10" is more often a version or a section's number. */
const WHOLE_DATE = /\p{Nd}{4}|\d\/\d+\/\d|年/u
const SENTENCE_END = /(?:\p{L}{3}|\d{4})[.!?]$|。$/u
const LONGEST_LINE = 120
const LONGEST_UNNAMED_LINE = 60
const LONGEST_NAME = 25
/** How far from the headline a date may be, in letters of text and in elements. */
const AFTER = { size: 600, boxes: 150 }
const BEFORE = { size: 60, boxes: 15 }

function namesOf({ element }: Box): string {
  return `${element?.attribs.class ?? ''} ${element?.attribs.itemprop ?? ''}`
}

function isNamedPublished(box: Box): boolean {
  return /publi|entry-date/i.test(namesOf(box))
}

function isNamedModified(box: Box): boolean {
  return MODIFIED.test(namesOf(box)) && !isNamedPublished(box)
}

/** With a space wherever the markup changes, since styles alone often set a date apart from its time. */
function spacedText({ element }: Box, omitted: Box[]): string {
  const pieces: string[] = []
  const enter = (inner: Element): boolean => !isHidden(inner) && !omitted.some((box) => box.element === inner)
  if (element) walk(element, { enter, text: (data) => pieces.push(data), leave: () => {} })
  return foldSpaces(pieces.join(' ')).replace(/(?<=\d) (?=(?:st|nd|rd|th|er)\b|[,./年月日])/g, '')
}

/** The term that a `<dd>` answers, as a label for it. */
function termOf({ element }: Box): string {
  const term = element?.name === 'dd' ? neighbour(element, 'prev') : null
  return isNamed(term, 'dt') ? `${visibleText(term).replace(/:$/, '')}: ` : ''
}

/** Whether the words around a `<time>` make it the date of a change or of an event. */
function isOfSomethingElse(time: Box, text: string): boolean {
  let line = time
  while (line.isInline && line.parent && (line.parent.size <= LONGEST_LINE || line.parent.name === 'p'))
    line = line.parent
  const written = termOf(line) + textOf(line)
  const label = written.slice(0, written.indexOf(text) + text.length)
  if (PUBLISHED.test(label.slice(Math.max(0, label.search(MODIFIED))))) return false
  const isInSentence =
    line.lineSize - line.lineLinked - time.size > LONGEST_NAME && SENTENCE_END.test(written)
  return MODIFIED.test(label) || OTHER_EVENT.test(label) || isInSentence
}

function dateOfTime(time: Box, locale: string | null): string | null {
  const text = textOf(time)
  if (isOfSomethingElse(time, text)) return null
  return (
    parseDeclaredDate(time.element?.attribs.datetime ?? '', locale) ?? parseDate(spacedText(time, []), locale)
  )
}

function dateOfLine(box: Box, changes: Box[], locale: string | null): string | null {
  const text = termOf(box) + spacedText(box, changes)
  const changeAt = text.search(MODIFIED)
  const publishedAt = text.search(PUBLISHED)
  const line =
    changeAt < 0 ? text : publishedAt > changeAt ? text.slice(publishedAt) : text.slice(0, changeAt)
  if (publishedAt < 0 && OTHER_EVENT.test(line)) return null
  const isBare = line.length < LONGEST_UNNAMED_LINE && !SENTENCE_END.test(line) && !OTHER_LABEL.test(line)
  const isDateLine = DATE_NAME.test(namesOf(box)) || (publishedAt >= 0 && publishedAt < 20) || isBare
  return isDateLine && WHOLE_DATE.test(line) ? parseDate(line, locale) : null
}

/** Its dates are those of comments, of other pages or of data. */
function isElsewhere(box: Box, { roles, headline }: Layout): boolean {
  if (holds(box, headline) || !box.parent) return false
  const isQuoted = ['article', 'blockquote', 'pre', 'figure'].includes(box.name) && headline !== null
  const role = roles.get(box)
  return isQuoted || box.isInTable || role === 'comments' || role === 'frame' || role === 'teaser'
}

/** One of several headings that are dates or versions, as in a diary or a changelog. */
function isEntryHeading(heading: Box): boolean {
  const text = heading.size <= LONGEST_LINE ? textOf(heading) : ''
  if (RELEASE.test(text)) return true
  const isAlike = (box: Box): boolean => box !== heading && styleOf(box) === styleOf(heading)
  return (
    WHOLE_DATE.test(text) && heading.size < LONGEST_UNNAMED_LINE && !!heading.parent?.children.some(isAlike)
  )
}

/** Such a heading, a linked one or a list of long links begins other items, with dates of their own. */
function isOtherItem(box: Box, layout: Layout): boolean {
  if (isHeading(box)) return (box.siteLinked > 0 || isEntryHeading(box)) && !isInClutter(box, layout)
  return box.name === 'li' && box.siteLinked / box.siteLinks > LONGEST_NAME
}

function boxesAfter(start: Box, layout: Layout): Box[] {
  const near: Box[] = []
  let size = 0
  const isBefore = (box: Box): boolean => box.last < start.first || box === layout.headline
  for (const box of boxesIn(layout.boxes[0], layout, (one) => isBefore(one) || isElsewhere(one, layout))) {
    if (holds(box, start)) continue
    if (near.length >= AFTER.boxes || size >= AFTER.size || isOtherItem(box, layout)) break
    near.push(box)
    size += box.lineSize
  }
  return near
}

/** Only within the headline's own wrapper, and not in the page's header, which often shows today's date. */
function boxesBefore(headline: Box, layout: Layout): Box[] {
  let wrapper = headline
  while (wrapper.parent && wrapper.size === headline.size) wrapper = wrapper.parent
  if (wrapper.name === 'body') return []
  const isSkipped = (box: Box): boolean =>
    box.first >= headline.first ||
    isElsewhere(box, layout) ||
    (box.name === 'header' && !holds(box, headline))
  const before = boxesIn(wrapper, layout, isSkipped).slice(-BEFORE.boxes)
  return before.reduce((total, box) => total + box.lineSize, 0) > BEFORE.size ? [] : before
}

/** A named `<span>` counts as a line where its block is too long to be read as one. */
function isLine(box: Box): boolean {
  return (
    box.lineSize > 0 ||
    (box.isInline && (box.parent?.size ?? 0) > LONGEST_LINE && DATE_NAME.test(namesOf(box)))
  )
}

/** Blogs often put the date under the text. That far off, it must be named as the one of publication. */
function timesUnderText(layout: Layout): Box[] {
  let article = layout.headline
  while (article && article.name !== 'article') article = article.parent
  if (!article) return []
  const isSkipped = (box: Box): boolean => box.name !== 'footer' && isElsewhere(box, layout)
  return boxesIn(article, layout, isSkipped).filter((box) => box.name === 'time' && isNamedPublished(box))
}

/** The date shown by the headline or under the text, or anywhere near the start of a listing's entry. */
export function shownDate(page: Page, layout: Layout): string | null {
  const { headline } = layout
  if (!headline && !page.isEntry) return null
  const around = [
    ...boxesAfter(headline ?? layout.boxes[0], layout),
    ...(headline ? boxesBefore(headline, layout) : []),
  ]
  const small = around.filter((box) => box.size <= LONGEST_LINE && box.last - box.first < AFTER.boxes)
  const changes = small.filter(isNamedModified)
  const near = small.filter((box) => isNamedPublished(box) || !changes.some((change) => holds(change, box)))
  const locale = page.locale()
  for (const box of near) {
    const date = box.name === 'time' && dateOfTime(box, locale)
    if (date) return date
  }
  for (const box of near) {
    const date = isLine(box) && dateOfLine(box, changes, locale)
    if (date) return date
  }
  const [last, ...others] = timesUnderText(layout)
  return last && others.length === 0 ? dateOfTime(last, locale) : null
}
