import type { MainContent } from '../main-content.ts'
import { spacedText } from '../outline.ts'
import {
  BRAND_LABEL,
  CONDITION_LABEL,
  CONDITIONS,
  SELLER_LABEL,
  GTIN_LABEL,
  LOOSE_CODE,
  MAKER_CODE,
  OTHER_CODE,
  SELLER_CODE,
} from '../shop-words.ts'

interface Labelled {
  label: string
  /** In lines from the title. */
  distance: number
  before: string
  /** What follows the label on its line, or else the next line. */
  value: string
  /** A colon, a number sign or a line's end stands between the two. */
  isSetOff: boolean
}

/** A loose label further than this from the title, in lines, is more often the shop's own registration or the like. */
const LOOSE_REACH = 60
const CODE_HINT = /\b(?:sku|(?:product|article|item) (?:code|number))\b/
const CODE = /^[A-Za-z\d](?:[\w./-]{0,38}[A-Za-z\d])?(?![\p{L}\d@%]|,\d)/u

/** What stands after each use of a label, from the title down and then from the title up. */
function* labelledValues(content: MainContent, label: RegExp): Generator<Labelled> {
  const { lines, titleAt } = content
  const start = Math.max(0, titleAt)
  const order = [...lines.keys()]
  for (const index of [...order.slice(start), ...order.slice(Math.max(0, start - 15), start).reverse()]) {
    const line = lines[index]
    if (!line || line.text.length > 300 || content.isAside(line.context)) continue
    const text = spacedText(line)
    const match = label.exec(text)
    if (!match) continue
    const rest = text.slice(match.index + match[0].length)
    // One more word may stand before the colon, as in "Item number Shop: 123".
    const gap = /^(?: \p{L}{1,12}(?= ?:))?[ .:#№°-]*/u.exec(rest)?.[0] ?? ''
    const isAlone = gap.length === rest.length
    const before = text.slice(0, match.index)
    const value = isAlone ? (lines[index + 1]?.text ?? '').replace(/^[: #]+/, '') : rest.slice(gap.length)
    yield {
      label: match[0] + gap,
      distance: Math.abs(index - start),
      before,
      value,
      isSetOff: /[:#№]/.test(gap) || (isAlone && before === ''),
    }
  }
}

export interface LabelledCode {
  label: string
  code: string
}

function codeAfter(
  content: MainContent,
  labels: RegExp,
  isLoose: boolean,
  reach: number,
): LabelledCode | null {
  for (const { label, distance, before, value, isSetOff } of labelledValues(content, labels)) {
    const code = CODE.exec(value)?.[0]
    if (!code || code.length < 3 || distance > reach) continue
    if (OTHER_CODE.test(before.slice(-14) + label) || GTIN_LABEL.test(before.slice(-6) + label)) continue
    const hasDigit = /\d/.test(code)
    const isMarked = isSetOff || (before === '' && code === value)
    const isCode = isLoose
      ? isMarked && hasDigit
      : hasDigit || (isSetOff && code === value && /^[A-Z_-]+$/.test(code))
    if (isCode) return { label, code }
  }
  return null
}

/** A code under a label that can mean nothing but the seller's code for the product. */
export function sellerCode(content: MainContent): LabelledCode | null {
  return codeAfter(content, SELLER_CODE, false, Infinity)
}

/** A code under a vaguer label, or one that only its element's class calls a code. */
export function likelyCode(content: MainContent): string | null {
  const start = Math.max(0, content.titleAt - LOOSE_REACH)
  const classed = content.lines
    .slice(start, start + 2 * LOOSE_REACH)
    .find(
      ({ text, context }) =>
        CODE_HINT.test(context.hints) &&
        !content.isAside(context) &&
        /\d/.test(text) &&
        CODE.exec(text)?.[0] === text,
    )
  return codeAfter(content, LOOSE_CODE, true, LOOSE_REACH)?.code ?? classed?.text ?? null
}

export function makerCode(content: MainContent): string | null {
  return codeAfter(content, MAKER_CODE, true, Infinity)?.code ?? null
}

/** GS1's check digit, which keeps other numbers of the same length out. */
function isGtin(digits: string): boolean {
  if (!/^(?:\d{8}|\d{12,14})$/.test(digits)) return false
  const weighted = Array.from(
    digits,
    (digit, index) => Number(digit) * ((digits.length - index) % 2 === 0 ? 3 : 1),
  )
  return weighted.reduce((sum, part) => sum + part) % 10 === 0
}

export function labelledGtin(content: MainContent): string | null {
  for (const { value } of labelledValues(content, GTIN_LABEL)) {
    const spellings = [/^[\d-]+/, /^[\d -]+/].map((form) => form.exec(value)?.[0].replace(/\D/g, '') ?? '')
    const gtin = spellings.find(isGtin)
    if (gtin) return gtin
  }
  return null
}

function labelledName(content: MainContent, label: RegExp, reach: number): string | null {
  for (const { before, value, isSetOff, distance, label: written } of labelledValues(content, label)) {
    // "Sold by" needs no colon.
    const isLabel = isSetOff || /\s\S+ $/.test(written)
    if (isLabel && !label.test(value) && before === '' && distance <= reach && /^[^:]{1,40}$/.test(value))
      return value
  }
  return null
}

export function labelledBrand(content: MainContent): string | null {
  return labelledName(content, BRAND_LABEL, Infinity)
}

export function labelledSeller(content: MainContent): string | null {
  return labelledName(content, SELLER_LABEL, LOOSE_REACH)
}

export function labelledCondition(content: MainContent): string | null {
  const words = labelledName(content, CONDITION_LABEL, LOOSE_REACH) ?? ''
  return Object.entries(CONDITIONS).find(([, wording]) => wording.test(words))?.[0] ?? null
}
