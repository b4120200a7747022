import type { Document, Element } from 'domhandler'
import type { Page } from '../../page.ts'
import type { FieldRecord } from '../../rules.ts'
import { schemaValues } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { toMarkdown } from '../../values/markdown.ts'
import { firstOf } from '../../values/values.ts'
import { boxesOf } from './boxes.ts'
import { findContent, wholeOf, type Claim } from './find-content.ts'
import { headlineOf } from './headline.ts'
import { languageOf } from './language.ts'
import { isInClutter, layoutOf, type Layout } from './layout.ts'
import { publishedOf } from './published.ts'
import { omittedFrom } from './trim.ts'

const WARNINGS = {
  guess: 'No main text stands out on this page, so `markdown` has the page without its menus.',
  doubtful:
    'The main text is in a part that the page marks as secondary, so `markdown` may be the wrong part.',
  listing:
    'The page has more links and teasers than text. If it is a listing, `markdown` may have only its introduction.',
  whole: 'No main text was found on this page, so `markdown` has the whole page.',
  empty: 'The page shows no text, so `markdown` is empty. If scripts write its text, it needs `render`.',
  data: 'The response is data and has no main text, so `markdown` has all of it as a code block.',
}

function warn(page: Page, reason: keyof typeof WARNINGS): void {
  page.warn({ code: 'unsure_value', message: WARNINGS[reason] })
}

function claimOf(page: Page, published: string | null): Claim {
  const { jsonLd, inline } = page.structuredData
  const items = [jsonLd(), ...inline()].flatMap(({ main, top }) => [...main, ...top])
  const declares = (type: string): boolean => items.some((item) => isA(item, type))
  if (declares('discussionforumposting') || declares('qapage')) return 'thread'
  const isProduct = declares('product') || /product/i.test(page.meta('og:type')[0] ?? '')
  if (isProduct && !declares('article')) return 'product'
  // Many sites give every page the `og:type` of an article, so it takes a date to make a story.
  return published === null ? null : 'story'
}

/** The tree of plain text, and so of a PDF, is a body that holds one `<pre>`. All of it is content. */
function isPlainText({ boxes }: Layout): boolean {
  return boxes.length === 4 && boxes[3]?.name === 'pre' && boxes[3].size === boxes[0].size
}

function markdownOfMarkup(
  page: Page,
  root: Document | Element,
  layout: Layout,
  published: string | null,
): string {
  const [top] = layout.boxes
  if (isPlainText(layout)) return toMarkdown(root, page)
  // The user's selector has already said where an entry's content is.
  const content = page.isEntry
    ? wholeOf(top, 'document', layout)
    : findContent(layout, claimOf(page, published))
  // Some pages hide their body until a script has run. An element that is asked for is read even so.
  const body = layout.boxes.find(({ name }) => name === 'body')?.element ?? root
  const markdown = toMarkdown(content.root.element ?? body, page, omittedFrom(content))
  if (markdown !== '') {
    if (content.kind === 'guess') warn(page, 'guess')
    else if (isInClutter(content.root, content.layout)) warn(page, 'doubtful')
    else if (content.mayBeListing) warn(page, 'listing')
    return markdown
  }
  if (page.isEntry) return ''
  const whole = toMarkdown(body, page)
  warn(page, whole === '' ? 'empty' : 'whole')
  return whole
}

function markdownOfData(page: Page): string {
  const { source } = page
  const declared = firstOf([...schemaValues(page, 'Article.articleBody', false)].flat(), 'markdown', page)
  if (declared !== null || page.isEntry || source.kind !== 'json') return String(declared ?? '')
  warn(page, 'data')
  const text = (source.text ?? JSON.stringify(source.value)).trim()
  // Indenting makes a code block that no backticks in the data can end.
  return text.replace(/^/gm, '    ')
}

export function readArticle(page: Page): FieldRecord {
  const { root } = page
  const boxes = root && boxesOf(root, page.url)
  const { title, box: headline } = headlineOf(page, boxes ?? [])
  const layout = boxes && layoutOf(boxes, headline)
  const published = publishedOf(page, title, layout)
  const markdown = root && layout ? markdownOfMarkup(page, root, layout, published) : markdownOfData(page)
  return { title, published, language: languageOf(page), markdown: markdown || null }
}
