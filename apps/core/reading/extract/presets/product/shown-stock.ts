import { selectOne } from '../../../html/select.ts'
import { holds, spacedText, type Context, type Line } from '../outline.ts'
import { controlAround, isOnBuyControl, type Button, type BuyBox } from './buy-box.ts'
import {
  CONDITIONAL,
  OTHER_SUBJECT,
  PICTURE,
  stockInWords,
  wordsBesideSoldOut,
  type StockWording,
} from './stock-wording.ts'

/** How far from the title and from the buy button, in lines, stock wording is taken to be about the product. */
const REACH = { before: 30, after: 60, button: 10, sure: 25 }
const LONGEST_LABEL = 120

/** One sold-out size or colour says nothing about the others. */
const VARIANT_HINT =
  /\b(?:sizes|size (?:selector|picker|list|item|button)|swatch|variants?|option)\b|^ size ?$/
const CHOICES_HINT = /\b(?:sizes|swatch(?:es)?|(?:size|variant) (?:selector|picker|list))\b/
/** What others write about the product, and what the shop writes about all of its products. */
const REMARK_HINT = /\b(?:reviews?|comments?|commentlist|faqs?|questions?|polic(?:y|ies)|filters?|facets?)\b/
const PROSE_HINT = /\b(?:description|rte|prose|excerpt)\b/
const STOCK_HINT = /stock|availab|sold ?out|inventory/
const MOST_WRAPPERS = 6
/** Themes print every badge and message, and leave it to a style sheet which one is seen. */
const SPARE_HINT = /\b(?:hidden|hide|badges?)\b/
const CHOICE_HINT = /\b(?:sizes?|swatch\w*|variants?|variations?|options?)\b/
const SOLD_OUT_HINT = /\b(?:sold ?out|out ?of ?stock|unavailable)\b/

export interface ShownStock {
  words: StockWording | null
  /** The words may be about something else: they are far from the title and the button, or in a long sentence. */
  isVague: boolean
  /** A disabled one is `sold out` if its class says so, and `waiting` if there is a size or the like to choose. */
  button: 'live' | 'disabled' | 'sold out' | 'waiting' | null
}

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, step) => from + step)
}

function hasHint({ context }: Line, hint: RegExp): boolean {
  return hint.test(context.hints) || hint.test(context.outer?.hints ?? '')
}

/** A label's value may be the next line, as in a table. */
function wordsAt(at: number, { lines, mayBeHidden }: BuyBox): StockWording | null {
  const line = lines[at]!
  const shown = spacedText(line, (context) => !mayBeHidden(context))
  const next = lines[at + 1]?.text ?? ''
  const text = shown.endsWith(':') || /^(?:0|no)$/i.test(next) ? `${shown} ${next.slice(0, 40)}` : shown
  const words = stockInWords(text)
  if (!words || !CONDITIONAL.test(text.replace(/^[^:]{1,20}:/, ''))) return words
  // In "Sold out. Tell me when it is back", the condition is not on the first sentence.
  const [first = ''] = text.split(/[.!] | [-–—] /)
  return stockInWords(first) === 'OutOfStock' && !CONDITIONAL.test(first) ? 'OutOfStock' : null
}

/** The elements around a line that hold neither the title nor the buy button, the nearest first. */
function wrappersOf({ context }: Line, { lines, titleAt, buttons }: BuyBox): Context[] {
  const anchors = [titleAt, buttons[0]?.at ?? -1].flatMap((at) => lines[at]?.context ?? [])
  const wrappers: Context[] = []
  for (let at: Context | null = context; at && wrappers.length < MOST_WRAPPERS; at = at.outer) {
    if (anchors.some(holds.bind(null, at))) break
    wrappers.push(at)
  }
  return wrappers
}

/** Whether the line stands in a review, in running text or in one of several choices. */
function isAboutOthers(at: number, box: BuyBox): boolean {
  const line = box.lines[at]!
  if (hasHint(line, VARIANT_HINT) || box.isInSidebar(at) || box.isAnothers(at)) return true
  if (isOnBuyControl(line.context)) return false
  if (PICTURE.test(line.text)) return true
  const isLabel = hasHint(line, STOCK_HINT)
  const isSentence = wordsBesideSoldOut(line.text) !== 'none'
  return wrappersOf(line, box).some(
    ({ hints }) =>
      CHOICES_HINT.test(hints) ||
      (!isLabel && (REMARK_HINT.test(hints) || (isSentence && PROSE_HINT.test(hints)))),
  )
}

/** Whether a "sold out" is too weak to stand against a live buy button. */
function isWeak(at: number, box: BuyBox): boolean {
  const line = box.lines[at]!
  if (isOnBuyControl(line.context) && !hasHint(line, SPARE_HINT)) return false
  const heading = box.lines[at - 1]?.text ?? ''
  return (
    line.runs.some(({ context }) =>
      [context, context.outer].some((one) => SPARE_HINT.test(one?.hints ?? '')),
    ) ||
    wordsBesideSoldOut(line.text) === 'after' ||
    OTHER_SUBJECT.test(line.text) ||
    CONDITIONAL.test(line.text) ||
    hasBothLabels(line) ||
    (at - 1 !== box.titleAt && heading.length < 20 && CONDITIONAL.test(heading)) ||
    wrappersOf(line, box).some(isChoice)
  )
}

/** As in `<span>In stock</span><span>Sold out</span>`. */
function hasBothLabels({ text, runs }: Line): boolean {
  const states = runs.map(({ end }, index) => stockInWords(text.slice(runs[index - 1]?.end ?? 0, end)))
  return states.includes('InStock') && states.includes('OutOfStock')
}

/** A form's option, or a row with a link or a control of its own. */
function isChoice({ element }: Context): boolean {
  if (element?.name === 'li' || element?.name === 'tr') return selectOne('a, input, button', element) !== null
  return element?.name === 'label'
}

function buttonState({ at, isLive }: Button, { lines, titleAt }: BuyBox): ShownStock['button'] {
  if (isLive) return 'live'
  const line = lines[at]!
  if (hasHint(line, SOLD_OUT_HINT)) return 'sold out'
  let area = line.context
  while (area.outer && area.element?.name !== 'form' && !holds(area, lines[titleAt]?.context ?? area))
    area = area.outer
  const hasChoice =
    lines.slice(Math.max(0, titleAt), at + 1).some((one) => hasHint(one, CHOICE_HINT)) ||
    CONDITIONAL.test(line.text) ||
    (area.element && selectOne('select, [type=radio]', area.element))
  return hasChoice ? 'waiting' : 'disabled'
}

export function shownStock(box: BuyBox): ShownStock {
  const { lines, titleAt, buttons } = box
  const [nearest] = buttons
  const isBeside = (at: number): boolean => nearest !== undefined && Math.abs(at - nearest.at) <= REACH.button
  const button = buttons.find(({ at, isLive }) => isLive && isBeside(at)) ?? nearest
  const control = button && controlAround(lines[button.at]!.context)
  const places = new Set([
    ...range(titleAt + 1, titleAt + 1 + REACH.after),
    ...range(titleAt - REACH.before, titleAt).reverse(),
    ...(button ? range(button.at - REACH.button, button.at + REACH.button) : []),
  ])
  const labels: { at: number; words: StockWording }[] = []
  for (const at of places) {
    const line = lines[at]
    if (!line || line.text.length > LONGEST_LABEL) continue
    // In a listing, one link may hold the name and all else.
    if (line.context.isLink && line.context.href !== lines[titleAt]?.context.href) continue
    const words = wordsAt(at, box)
    if (!words || isAboutOthers(at, box)) continue
    // A button may hold a label for each of its states.
    const isSpare = control && holds(control, line.context)
    if (words === 'OutOfStock' && button?.isLive && (isSpare || isWeak(at, box))) continue
    if (labels.push({ at, words }) === 2) break
  }
  // Of two labels that contradict each other, the button tells which one is seen.
  const label = labels.find(({ words }) => button && button.isLive !== (words === 'OutOfStock')) ?? labels[0]
  const isFar = label !== undefined && Math.abs(label.at - titleAt) > REACH.sure && !isBeside(label.at)
  const isVague = isFar || (label !== undefined && wordsBesideSoldOut(lines[label.at]!.text) === 'after')
  // A product that is sold out has no button, so that the nearest one is another's, far below.
  const isOwn = button && (button.at < titleAt + REACH.after || label?.words !== 'OutOfStock')
  return { words: label?.words ?? null, isVague, button: isOwn ? buttonState(button, box) : null }
}
