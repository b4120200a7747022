import { amountsIn } from '../../values/number.ts'
import type { MainContent } from '../main-content.ts'
import { holds, type Context, type Line } from '../outline.ts'
import { BUY_BUTTON } from '../shop-words.ts'
import { CONDITIONAL, stockInWords } from './stock-wording.ts'

export interface Button {
  at: number
  isLive: boolean
}

/** The lines that a buyer sees of the page's product, and where among them it is named and bought. */
export interface BuyBox {
  lines: Line[]
  titleAt: number
  /** The buy buttons that are not another product's, the nearest to the title first. */
  buttons: Button[]
  /** Whether the line stands in another product's tile, or beside the checkbox of an extra. */
  isAnothers: (at: number) => boolean
  /** In an `<aside>` that has no buy button of the product's. */
  isInSidebar: (at: number) => boolean
  /** Inside an element whose class usually hides it. */
  mayBeHidden: (context: Context) => boolean
}

const MOST_TILE_LINES = 12
const MOST_EXTRA_LINES = 3
const LONGEST_BUTTON = 60
const MOST_BUTTONS = 50
const MOST_FORM_LEVELS = 6

const TILE_ELEMENTS = new Set(['li', 'article', 'tr'])
const TILE_HINT = /\b(?:card|tile|teaser)\b/
const BUY_HINT = /\badd ?(?:to ?)?(?:cart|basket|bag)\b|\b(?:tocart|btn buy|buy (?:btn|button))\b/
const BUY_ACTION = /cart\/add\b|add[_-]?to[_-]?(?:cart|basket)/i

/** The indexes of the lines in an element that holds the line at `at`. Null if there are more than `most`. */
function spanOf(lines: Line[], at: number, element: Context, most: number): [number, number] | null {
  const isInside = (index: number): boolean => index in lines && holds(element, lines[index]!.context)
  let [first, last] = [at, at]
  while (last - first < most && isInside(first - 1)) first--
  while (last - first < most && isInside(last + 1)) last++
  return last - first < most ? [first, last] : null
}

/** A tile names its product with a link, as a heading or with a picture. */
function isAnothers(lines: Line[], at: number, title: Line | undefined): boolean {
  for (let element: Context | null = lines[at]!.context; element; element = element.outer) {
    if (title && holds(element, title.context)) return false
    const span = spanOf(lines, at, element, MOST_TILE_LINES)
    if (!span) return false
    if (element.hasCheckbox && span[1] - span[0] < MOST_EXTRA_LINES && !BUY_BUTTON.test(lines[span[1]]!.text))
      return true
    const { imageHref } = element
    const isCard =
      imageHref !== null && (TILE_ELEMENTS.has(element.element?.name ?? '') || TILE_HINT.test(element.hints))
    const isName = ({ context, text }: Line): boolean =>
      context.isLink &&
      (context.headingLevel > 0 || context.href === imageHref || isCard) &&
      !/^\p{L}+:|^\P{L}*$/u.test(text) &&
      !BUY_BUTTON.test(text)
    if (lines.slice(span[0], at + 1).some(isName)) return true
  }
  return false
}

export function controlAround(context: Context): Context | null {
  const near = [context, context.outer, context.outer?.outer]
  return near.find((at) => ['a', 'button', 'input'].includes(at?.element?.name ?? '')) ?? null
}

/** Whether the text is on a control that buys, by its class or by where its form is sent. */
export function isOnBuyControl(context: Context): boolean {
  const control = controlAround(context)
  if (!control?.element) return false
  if (BUY_HINT.test(control.hints)) return true
  if (control.element.attribs.type !== 'submit') return false
  let form = control.outer
  for (let level = 0; level < MOST_FORM_LEVELS && form?.element?.name !== 'form'; level++)
    form = form?.outer ?? null
  return BUY_ACTION.test(form?.element?.attribs.action ?? '')
}

/** By its words, or in any language by its markup. */
function isBuyButton(line: Line): boolean {
  const { text, context } = line
  if (text.length > LONGEST_BUTTON) return false
  if (BUY_BUTTON.test(text)) return true
  if (!isOnBuyControl(context)) return false
  // Themes keep the class when the button says "Sold out" or "Notify me". "Choose a size" is disabled.
  return !stockInWords(text) && (!CONDITIONAL.test(text) || isDisabled(line))
}

function isDisabled({ runs }: Line): boolean {
  return runs.some(({ context }) =>
    [context, context.outer, context.outer?.outer].some((at) => {
      const attribs = at?.element?.attribs ?? {}
      const isClassed = /(?:^|[\s_-])disabled(?:\s|$)/.test(attribs.class ?? '')
      return attribs.disabled !== undefined || attribs['aria-disabled'] === 'true' || isClassed
    }),
  )
}

export function buyBoxOf(content: MainContent): BuyBox {
  const title = content.lines[content.titleAt]
  const mayBeHidden = ({ classHidden }: Context): boolean =>
    classHidden !== null && !(title && holds(classHidden, title.context))
  // An <aside> is a sidebar on some pages and the buy box on others, so its lines are kept and judged later.
  const known = new Map<Context['aside'], boolean>()
  const isOwn = (context: Context): boolean => {
    if (!content.isAside(context)) return true
    if (!known.has(context.aside)) {
      let aside = context
      while (aside.outer && aside.element !== context.aside) aside = aside.outer
      const isPlain = !aside.isNamedAside && aside.element?.name === 'aside'
      known.set(context.aside, isPlain && (!aside.outer || isOwn(aside.outer)))
    }
    return known.get(context.aside) === true
  }
  const lines = content.lines.filter(
    (line) => line === title || (content.isShown(line.context) && isOwn(line.context)),
  )
  const titleAt = title ? lines.indexOf(title) : -1
  // In an entry of a listing, the tile is the product's own.
  const isOthers = (at: number): boolean => !content.isEntry && isAnothers(lines, at, title)

  const buttons: Button[] = []
  for (const [at, line] of lines.entries()) {
    if (buttons.length === MOST_BUTTONS) break
    if (!isBuyButton(line)) continue
    if (!mayBeHidden(line.context) && !isOthers(at)) buttons.push({ at, isLive: !isDisabled(line) })
  }
  const remoteness = ({ at }: Button): number => (at < titleAt ? 2 * (titleAt - at) : at - titleAt)
  buttons.sort((a, b) => remoteness(a) - remoteness(b))
  const box = buttons[0] && lines[buttons[0].at]?.context.aside
  const isInSidebar = (at: number): boolean => {
    const { context } = lines[at]!
    return context.aside !== box && content.isAside(context)
  }
  return { lines, titleAt, buttons, isAnothers: isOthers, isInSidebar, mayBeHidden }
}

/** Whether a figure stands near the title, also with no sign of its being a price. */
export function mentions({ lines, titleAt }: BuyBox, value: number, locale: string | null): boolean {
  return lines
    .slice(Math.max(0, titleAt - 10), titleAt + 40)
    .some(({ text }) =>
      [...amountsIn(text, locale)].some((one) => one.value === value && (one.hasCents || text.length < 12)),
    )
}
