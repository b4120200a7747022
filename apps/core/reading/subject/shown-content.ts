import { type Document, type Element } from 'domhandler'
import { walk } from '../extract/walk.ts'
import { elementsNamed } from '../html/elements.ts'
import { foldSpaces, isHidden, visibleText } from '../html/text.ts'
import { isEmptyMountPoint, isPageRoot } from './page-parts.ts'
import { declaredData, declaredOffers, embeddedData } from './script-data.ts'
import { steadyUrl } from './steady-url.ts'

/** Characters of text, outside the frame and the headings, below which scripts may hold the real content. */
const THIN = 500
const NOT_CONTENT = new Set(['header', 'nav', 'footer', 'aside', 'h1'])
const NEVER_OPENED = new Set(['script', 'style', 'template', 'noscript', 'head'])
const EMBEDDING = new Set(['img', 'iframe', 'frame', 'embed', 'object', 'video', 'audio', 'source'])
const INLINE = new Set('a b i u s em strong span small font sup sub mark wbr'.split(' '))
/** Which cell a value is in, and whether it is struck out, is part of what it says. */
const MARKED = new Set(['td', 'del', 's', 'strike'])
const PLACEHOLDER = /^$|loading|javascript|please wait|laden|chargement|cargando|carregando|загрузка/i
/** React sends the parts of a page hidden, and a script moves them into place. */
const STREAMED_PART = /^S:[\da-f]+$/
const SPACE_BETWEEN_DIGITS = /(\d)\s+(?=\d)/g
const SPACES = /[\s\u00ad\u200b\u2060]+/g
const ORIGIN = /^(?:https?:)?\/\/[^/?#]*/i

interface Shown {
  text: string
  /** Where its links lead, what it embeds, and the state of its buttons. */
  targets: string[]
  /** The start of the text outside the frame and the main heading. */
  ownText: string
  hasEmptyMountPoint: boolean
}

/** Without the host, since a site spreads its images over several. */
function embedded({ attribs }: Element): string | null {
  const source = attribs['data-src'] ?? attribs['data-lazy-src'] ?? attribs.src ?? attribs.data
  const isPixel = /^[01](?:px)?$/.test(attribs.width ?? attribs.height ?? '')
  if (source === undefined || isPixel || /captcha/i.test(`${source.slice(0, 200)} ${attribs.alt}`))
    return null
  return `${steadyUrl(source.trim().replace(ORIGIN, ''), true)} ${foldSpaces(attribs.alt ?? '')}`
}

function targetOf(element: Element, origin: string): string | null {
  const { name, attribs } = element
  if (name === 'a' || name === 'area') {
    const href = attribs.href?.trim()
    if (href === undefined || href.startsWith('javascript:')) return null
    return steadyUrl(href.startsWith(`${origin}/`) ? href.slice(origin.length) : href)
  }
  if (name === 'button' || (name === 'input' && /^(?:submit|button)$/i.test(attribs.type ?? ''))) {
    return `${name === 'input' ? attribs.value : ''} ${'disabled' in attribs}`
  }
  return EMBEDDING.has(name) ? embedded(element) : null
}

function readShown(document: Document, origin: string, withHidden: boolean): Shown {
  const shown: Shown = { text: '', targets: [], ownText: '', hasEmptyMountPoint: false }
  // The ids of the tabs and folded sections that a reader can open.
  const openable = new Set<string>()
  let frames = 0
  let isApart = false

  function isReachable(element: Element): boolean {
    const { name, attribs } = element
    if (NEVER_OPENED.has(name)) return false
    if (name === 'iframe') return attribs.hidden === undefined && !/none|hidden/.test(attribs.style ?? '')
    if (withHidden || !isHidden(element) || isPageRoot(element) || attribs.role === 'tabpanel') return true
    return attribs.id !== undefined && (openable.has(attribs.id) || STREAMED_PART.test(attribs.id))
  }

  walk(document, {
    enter(element) {
      if (!isReachable(element)) return false
      const { name, attribs } = element
      const target = targetOf(element, origin)
      if (target !== null) shown.targets.push(target)
      const opens = attribs['aria-controls'] ?? (attribs.href?.startsWith('#') ? attribs.href.slice(1) : null)
      if (opens) openable.add(opens)
      if (name === 'iframe') return false
      if (NOT_CONTENT.has(name)) frames++
      if (MARKED.has(name)) shown.text += `<${name}>`
      isApart ||= !INLINE.has(name)
      shown.hasEmptyMountPoint ||= shown.ownText.length < THIN && isEmptyMountPoint(element)
      return true
    },
    text(data) {
      const words = data.trim()
      if (words === '') {
        isApart = true
        return
      }
      shown.text += isApart || !data.startsWith(words.charAt(0)) ? ` ${words}` : words
      isApart = !data.endsWith(words.slice(-1))
      if (frames === 0 && shown.ownText.length < THIN) shown.ownText += foldSpaces(words)
    },
    leave({ name }) {
      if (NOT_CONTENT.has(name)) frames--
      isApart ||= !INLINE.has(name)
    },
  })
  return shown
}

/** White space counts only between digits, where it keeps two numbers apart. */
function withoutSpaces(text: string): string {
  return text.replace(SPACE_BETWEEN_DIGITS, '$1_').replace(SPACES, '')
}

function refreshTargets(document: Document): string[] {
  return elementsNamed(document, 'meta')
    .filter(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'refresh')
    .map(({ attribs }) => steadyUrl(attribs.content ?? ''))
}

/** What a reader sees of a page and can reach from it, as a text to compare. */
export function shownContent(document: Document, url: string): string {
  const origin = ORIGIN.exec(url)?.[0] ?? ''
  const title = elementsNamed(document, 'title')[0]
  const shown = readShown(document, origin, false)
  const isThin = shown.ownText.length < THIN
  const needsScripts = isThin && (shown.hasEmptyMountPoint || PLACEHOLDER.test(shown.ownText))
  // A page that shows nothing at all is hidden until a script has run.
  const { text, targets } =
    needsScripts && shown.text.trim() === '' ? readShown(document, origin, true) : shown
  const data = needsScripts
    ? embeddedData(document)
    : isThin
      ? declaredData(document)
      : declaredOffers(document)
  return [
    title ? visibleText(title) : '',
    withoutSpaces(text),
    ...targets,
    ...refreshTargets(document),
    ...data,
  ].join('\n')
}
