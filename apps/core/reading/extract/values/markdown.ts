import { createRequire } from 'node:module'
import { isTag, type Document, type Element } from 'domhandler'
import { escapeAttribute, escapeUTF8 } from 'entities'
import type TurndownService from 'turndown'
import { isHidden } from '../../html/text.ts'
import { once } from '../once.ts'
import type { Page } from '../page.ts'
import { walk } from '../walk.ts'
import { webUrl } from './web-url.ts'

/** Turndown recurses, and its time grows faster than its input. Markup past these limits is read as plain text. */
const DEEPEST = 60
const MOST_ELEMENTS = 5000

const MEANINGFUL = new Set(
  'a b blockquote br code del em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s strong table td th tr ul'.split(
    ' ',
  ),
)
const BLOCKS = new Set(
  'address article aside caption dd details div dl dt fieldset figcaption figure footer form header main nav section summary'.split(
    ' ',
  ),
)
const VOID = new Set(['br', 'hr', 'img'])

/** As much of turndown's DOM as the rules here use. */
interface ConvertedNode {
  childNodes: { length: number }
  previousSibling: ConvertedNode | null
  getAttribute: (name: string) => string | null
}

function listEntry(content: string, node: ConvertedNode): string {
  const value = node.getAttribute('value')
  const marker = value ? `${value}. ` : '- '
  return `${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`
}

/** Loaded on first use, since turndown brings a whole DOM of its own. */
const converter = once((): TurndownService => {
  const Turndown = createRequire(import.meta.url)('turndown') as typeof TurndownService
  const service = new Turndown({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
    emDelimiter: '*',
  })
  const escape = service.escape.bind(service)
  // Text that looks like a tag must not become one when the Markdown is rendered.
  service.escape = (text) => escape(text).replace(/<(?=[a-z/!?])/gi, '\\<')
  const cell = (content: string): string => ` ${content.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|')} |`
  const row = (content: string, node: ConvertedNode): string =>
    `|${content}\n${node.previousSibling ? '' : `|${' --- |'.repeat(node.childNodes.length)}\n`}`
  // Turndown's own rule pads the marker, and counts an entry's siblings to number it.
  service.addRule('entry', { filter: 'li', replacement: listEntry })
  service.addRule('struck', { filter: ['del', 's'], replacement: (content) => `~~${content}~~` })
  service.addRule('cell', { filter: ['td', 'th'], replacement: cell })
  service.addRule('row', { filter: 'tr', replacement: row })
  return service
})

function openingTag(
  { name, attribs, parent }: Element,
  baseUrl: string,
  nextNumbers: Map<Element, number>,
): string | null {
  if (BLOCKS.has(name)) return '<div>'
  if (!MEANINGFUL.has(name)) return null
  if (name === 'li' && parent && isTag(parent) && parent.name === 'ol') {
    const number = nextNumbers.get(parent) ?? Number(/^\d{1,9}$/.exec(parent.attribs.start ?? '') ?? 1)
    nextNumbers.set(parent, number + 1)
    return `<li value="${number}">`
  }
  if (name === 'code') return `<code class="${/language-[\w+-]+/.exec(attribs.class ?? '')?.[0] ?? ''}">`
  if (name !== 'a' && name !== 'img') return `<${name}>`
  const url = webUrl((name === 'a' ? attribs.href : attribs.src) ?? '', baseUrl)
  if (!url) return null
  return name === 'a'
    ? `<a href="${escapeAttribute(url)}">`
    : `<img src="${escapeAttribute(url)}" alt="${escapeAttribute(attribs.alt ?? '')}">`
}

/** Only what a reader sees and Markdown can say, with absolute addresses and no endless runs of spaces. */
function simplifiedHtml(root: Element | Document, baseUrl: string, omitted?: ReadonlySet<Element>): string {
  const html: string[] = []
  const closers: string[] = []
  const nextNumbers = new Map<Element, number>()
  let depth = 0
  let count = 0
  const enter = (element: Element): boolean => {
    const tag = openingTag(element, baseUrl, nextNumbers)
    const fits = tag !== null && depth < DEEPEST && count++ < MOST_ELEMENTS
    const closer =
      fits && !VOID.has(element.name) ? `</${BLOCKS.has(element.name) ? 'div' : element.name}>` : ''
    if (tag) html.push(fits ? tag : ' ')
    if (closer) depth++
    closers.push(closer)
    return true
  }
  const leave = (): void => {
    const closer = closers.pop()
    if (closer) depth--
    html.push(closer ?? '')
  }
  // A lone cell, row or list entry is wanted for its contents.
  if (isTag(root) && !['td', 'th', 'tr', 'li'].includes(root.name)) enter(root)
  walk(root, {
    enter: (element) => !isHidden(element) && !omitted?.has(element) && enter(element),
    leave,
    text: (data) => html.push(escapeUTF8(data)),
  })
  leave()
  return html.join('').replace(/\s{100,}/g, (spaces) => spaces.slice(0, 100))
}

export function toMarkdown(
  root: Element | Document,
  { baseUrl }: Pick<Page, 'baseUrl' | 'warn'>,
  omitted?: ReadonlySet<Element>,
): string {
  return converter()
    .turndown(simplifiedHtml(root, baseUrl, omitted))
    .trim()
}
