import type { Element } from 'domhandler'
import { cssString, isQuotable } from '../../navigation/selectors.ts'
import { ancestorsOf } from '../../subject/page-parts.ts'
import { wordsOf } from './meaning.ts'

/** A selector, with how likely it is to hold on the site's other pages: from 0 to 100. */
export interface Hook {
  css: string
  score: number
  /** It goes by a label, and would match a longer one too. */
  isLoose?: boolean
}

/** Below this, a selector says nothing of what it selects. */
export const TELLING = 40

const MOST_CLASSES = 12
const IDENTIFIER = /^[a-z_][\w-]*$/i
const TEST_ATTRIBUTE = /^data-(?:test|qa|cy|e2e|auto|hook|ui|component|field|role|label|th$|price-type$)/
const NAMING_ATTRIBUTE = /^(?:name|rel|property|role)$/
const TAG_SCORES = new Map(
  Object.entries({ h1: 64, title: 45, main: 50, article: 42, time: 45, address: 45 }),
)
const SHORT_WORD = /^(?:id|no|nr|to|of|in|by|my|js|btn|pdp|txt|lbl)$/
const TOOL_PREFIX = /^(?:css|sc|jsx|jss|svelte|astro|emotion|styled|ng|ember|makeStyles)(?:-|\d)/
/** CSS modules put a digest after the name that the author chose. */
const MODULE_NAME = /^([a-z][a-z_-]{3,}?(?:__|--|_|-))(?=[\w-]*[\dA-Z])[\w-]{4,8}$/i
const STYLE_ONLY =
  /^(?:[mp][trblxyse]?|[wh]|d|u|is|has|col|row|grid|flex|text|font|bg|border|rounded|shadow|gap|space|items|justify|align|self|float|pull|leading|tracking|min|max|clearfix|container|wrapper|inner|left|right|center|bold|small|large|big|block|inline|relative|absolute|hidden|visible|active|selected|first|last|odd|even|red|green|uppercase|truncate|nowrap|notranslate)(?:-|$)/
/** It is there only while the item is in that state. */
const STATE = /\b(?:sale|special|discount\w*|reduced|promo\w*|(?:in|out ?of) ?stock|new)\b/

/** Whether a person chose this name. Tools and databases make names with numbers, or with letters that form no words. */
export function isChosenName(name: string): boolean {
  if (/\d\d|\d[a-z]/i.test(name.replace(/e2e|i18n|a11y/, '')) || TOOL_PREFIX.test(name)) return false
  return name.split(/[^a-z\d]+/i).every((part) => {
    const words = wordsOf(part).trim().split(' ')
    const scraps = words.filter(
      (word) => !SHORT_WORD.test(word) && (word.length < 3 || !/[aeiouy]/.test(word)),
    ).length
    const isJumbled =
      words.length > 1 && scraps > 0 && words.every((word) => word.length < 4 || part.length < 8)
    return !isJumbled && !/[^aeiouy ]{6}/.test(words.join(' '))
  })
}

function spaced(text: string): string {
  return ` ${text
    .slice(0, 200)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `
}

/** Whether the text has one of the item's `own` values in it, which other pages lack. */
export function quotesItem(text: string, own: string[]): boolean {
  const words = spaced(text)
  return own.map(spaced).some((value) => {
    const joined = value.replaceAll(' ', '')
    return joined.length > 4
      ? words.replaceAll(' ', '').includes(joined)
      : joined !== '' && words.includes(value)
  })
}

/** Whether a rule may have this text from the page in it. */
export function isGeneral(text: string | undefined, own: string[]): text is string {
  return isQuotable(text) && !quotesItem(text, own)
}

export function tagOf({ name }: Element): string {
  return IDENTIFIER.test(name) ? name : name.replace(/[^\w-]/g, '\\$&')
}

/** The attributes that say what an element is, and not what it holds. */
export function namingAttributes({ attribs }: Element): [string, string][] {
  return Object.entries(attribs).filter(
    ([key]) => /^(?:id|class|itemprop)$/.test(key) || TEST_ATTRIBUTE.test(key) || NAMING_ATTRIBUTE.test(key),
  )
}

function nameHooks(key: string, name: string, own: string[]): Hook[] {
  const plain =
    key === 'class' ? 60 : key === 'itemprop' ? 76 : TEST_ATTRIBUTE.test(key) ? 72 : key === 'id' ? 66 : 56
  const isStyle = key === 'class' && (STYLE_ONLY.test(name) || !IDENTIFIER.test(name) || name.length < 3)
  const score = isStyle ? 18 : plain - (STATE.test(wordsOf(name)) ? 12 : 0) - (/\d/.test(name) ? 12 : 0)
  const isUsable = (text: string | undefined): text is string => isGeneral(text, own) && isChosenName(text)
  if (isUsable(name)) {
    const sign = IDENTIFIER.test(name) && (key === 'id' ? '#' : key === 'class' && '.')
    if (sign) return [{ css: sign + name, score }]
    return key === 'class' ? [] : [{ css: `[${key}=${cssString(name)}]`, score }]
  }
  // The start of "price-1042" or "Price_amount__x7Kq2" is the same on each page, and after each build.
  const start = /^([a-z][a-z_-]{3,}[_-])\d+$/i.exec(name)?.[1] ?? MODULE_NAME.exec(name)?.[1]
  const operator = key === 'class' ? '*=' : '^='
  return isUsable(start)
    ? [{ css: `[${key}${operator}${cssString(start)}]`, score: Math.min(score, 48) }]
    : []
}

/** The simple selectors that match the element and should outlast this page. */
export function hooksOf(element: Element, own: string[]): Hook[] {
  const named = namingAttributes(element)
    .filter(([key]) => IDENTIFIER.test(key))
    .flatMap(([key, value]) =>
      (key === 'class' ? value.split(/\s+/, MOST_CLASSES) : [value]).flatMap((name) =>
        nameHooks(key, name, own),
      ),
    )
  // An attribute such as data-product-price names the element by being there.
  const flags = Object.keys(element.attribs)
    .filter(
      (key) =>
        /^data-[a-z-]{3,}$/.test(key) &&
        !TEST_ATTRIBUTE.test(key) &&
        isChosenName(key) &&
        isGeneral(key, own),
    )
    .slice(0, MOST_CLASSES)
    .map((key) => ({ css: `[${key}]`, score: 46 }))
  // In XML, and in a custom element, the tag is a name that the author chose.
  const isCustom = element.name.includes('-') || (ancestorsOf(element).at(-1) ?? element).name !== 'html'
  return [
    ...named,
    ...flags,
    { css: tagOf(element), score: TAG_SCORES.get(element.name) ?? (isCustom ? 55 : 20) },
  ]
}
