import { decodeHTML } from 'entities'

/** All that a visitor would see of a page with little on it. */
export interface ThinPage {
  title: string
  /** The text of each paragraph, heading or the like, with spaces folded. */
  blocks: string[]
  /** The start tags of its forms and their fields, as written. */
  formTags: string[]
  /** Each script's start tag and code. */
  scripts: string[]
  tagNames: Set<string>
  hasMenus: boolean
}

const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'svg', 'select', 'textarea', 'title'])
const INLINE = new Set(['a', 'b', 'strong', 'i', 'em', 'u', 'span', 'small', 'code', 'font', 'wbr'])
const FORM_PARTS = new Set(['form', 'input', 'textarea'])
/** A wall keeps a visitor from the site, so it does not carry the site's menus. */
const MOST_LINKS = 40
const LINKS_IN_A_MENU = 5
const LONGEST_TAG_NAME = 12
const BANG = 33
const SLASH = 47

export function hasMenus(links: number, hasNav: boolean): boolean {
  return links >= LINKS_IN_A_MENU || (hasNav && links > 1)
}

function tagNameAt(html: string, start: number): string {
  let end = start
  while (end - start < LONGEST_TAG_NAME) {
    const code = html.charCodeAt(end)
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122
    const isDigitOrHyphen = code === 45 || (code >= 48 && code <= 57)
    if (!isLetter && !(isDigitOrHyphen && end > start)) break
    end++
  }
  return html.slice(start, end).toLowerCase()
}

function endTagOf(html: string, name: string, from: number): number {
  const initial = name.charCodeAt(0)
  for (let at = html.indexOf('<', from); at >= 0; at = html.indexOf('<', at + 1)) {
    if (html.charCodeAt(at + 1) !== SLASH || (html.charCodeAt(at + 2) | 32) !== initial) continue
    if (tagNameAt(html, at + 2) === name) return at
  }
  return html.length
}

function after(html: string, mark: string, from: number): number {
  const found = html.indexOf(mark, from)
  return found < 0 ? html.length : found + mark.length
}

function tidy(text: string): string {
  return decodeHTML(text).replace(/\s+/g, ' ').replaceAll('’', "'").trim()
}

/**
 * Reads a page only until it proves to have more than `mostText` characters of text, and then gives null.
 * This runs on every response, which is why it is a single rough pass and not a parser.
 */
export function readThinPage(html: string, mostText: number): ThinPage | null {
  const blocks: string[] = []
  const formTags: string[] = []
  const scripts: string[] = []
  const tagNames = new Set<string>()
  let title = ''
  let block = ''
  let textLength = 0
  let links = 0
  let at = 0
  while (at < html.length) {
    const found = html.indexOf('<', at)
    const open = found < 0 ? html.length : found
    if (open > at) {
      const text = html.slice(at, open)
      const seen = text.trim().length
      textLength += seen
      if (textLength > mostText) return null
      if (seen > 0 || block !== '') block += text
    }
    const first = html.charCodeAt(open + 1)
    if (first === BANG && html.startsWith('--', open + 2)) {
      at = after(html, '-->', open + 2)
      continue
    }
    const isEnd = first === SLASH
    at = after(html, '>', open)
    if (isEnd && block === '') continue
    const name = tagNameAt(html, open + (isEnd ? 2 : 1))
    if (block !== '' && !INLINE.has(name)) {
      blocks.push(block)
      block = ''
    }
    if (isEnd) continue
    if (name !== '') tagNames.add(name)
    if (name === 'a' && ++links > MOST_LINKS) return null
    if (FORM_PARTS.has(name)) formTags.push(html.slice(open, at))
    if (UNSEEN.has(name) && !(name === 'svg' && html.charCodeAt(at - 2) === SLASH)) {
      const end = endTagOf(html, name, at)
      if (name === 'title') title ||= html.slice(at, Math.min(end, at + mostText))
      if (name === 'script') scripts.push(html.slice(open, end))
      at = end
    }
  }
  blocks.push(block)
  return {
    title: tidy(title),
    blocks: blocks.map(tidy).filter((text) => text !== ''),
    formTags,
    scripts,
    tagNames,
    hasMenus: hasMenus(links, tagNames.has('nav')),
  }
}
