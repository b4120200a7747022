import { isTag, type Document, type Element } from 'domhandler'
import { visibleText } from '../../html/text.ts'
import { ancestorsOf, isFrame, isPageRoot, isProbablyHidden } from '../../subject/page-parts.ts'
import type { Page } from '../page.ts'
import { isNamedAside } from '../presets/outline.ts'
import { RECOMMENDATION_HEADING } from '../presets/shop-words.ts'
import { namingAttributes } from './hooks.ts'
import { wordsOf } from './meaning.ts'

/** What the elements round a value say about it. */
export interface Surroundings {
  /** The names of the element and of its parent. */
  names: string
  isAside: boolean
  isHidden: boolean
  /** The element and its ancestors, up to one that also holds the page's heading. */
  around: Element[]
}

const BASKET = /\b(?:cart|basket|bag|checkout|subtotal|warenkorb|panier)\b/
const BUY_BOX = /\b(?:add|buy|product|form)\b/
const TAG_NAMES: Record<string, string> = { h1: 'name', title: 'title', time: 'date', img: 'image' }

export function namesOf(element: Element): string {
  const flags = Object.keys(element.attribs).filter(
    (key) => key.startsWith('data-') && element.attribs[key] === '',
  )
  const names = [...flags, ...namingAttributes(element).map(([, name]) => name.slice(0, 300))]
  return [Object.hasOwn(TAG_NAMES, element.name) ? TAG_NAMES[element.name] : element.name, ...names].join(' ')
}

function isSecondary(element: Element): boolean {
  const words = wordsOf(namesOf(element))
  if (isFrame(element) || isNamedAside(element)) return true
  if (BASKET.test(words) && !BUY_BOX.test(words) && element.name !== 'form') return true
  const heading = element.children.find(isTag)
  return (
    heading !== undefined &&
    /^h[2-6]$/.test(heading.name) &&
    RECOMMENDATION_HEADING.test(visibleText(heading))
  )
}

export function surroundingsOf(element: Element, root: Document | Element, page: Page): Surroundings {
  const heading = page.heading()
  const wide = new Set(isTag(root) ? ancestorsOf(root) : heading ? ancestorsOf(heading) : [])
  // What also holds the heading, or the whole entry, says nothing of this one value.
  const around = [element, ...ancestorsOf(element)].filter(
    (one) => one !== root && !wide.has(one) && !isPageRoot(one),
  )
  const near = around.slice(0, 2)
  return {
    names: (near.length > 0 ? near : [element]).map(namesOf).join(' '),
    isAside: around.some(isSecondary),
    isHidden: around.some(isProbablyHidden),
    around,
  }
}
