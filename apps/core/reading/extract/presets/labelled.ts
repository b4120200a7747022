import type { MainContent } from './main-content.ts'
import { spacedText } from './outline.ts'
import { BRAND_LABEL, GTIN_LABEL, LOOSE_CODE, MAKER_CODE, OTHER_CODE, SELLER_CODE } from './shop-words.ts'

interface Labelled {
  before: string
  /** What follows the label on its line, or else the next line. */
  value: string
  /** A colon, a number sign or a line's end stands between the two. */
  isSetOff: boolean
}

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
    yield { before, value, isSetOff: /[:#№]/.test(gap) || (isAlone && before === '') }
  }
}

function codeAfter(content: MainContent, label: RegExp, isLoose: boolean): string | null {
  for (const { before, value, isSetOff } of labelledValues(content, label)) {
    const code = CODE.exec(value)?.[0]
    if (!code || code.length < 3 || OTHER_CODE.test(before.slice(-14))) continue
    const isMarked = isSetOff || (before === '' && code === value)
    if (isLoose ? isMarked && /\d/.test(code) : /\d/.test(code) || (isSetOff && /^[A-Z_-]+$/.test(code)))
      return code
  }
  return null
}

export function sellerCode(content: MainContent): string | null {
  return codeAfter(content, SELLER_CODE, false) ?? codeAfter(content, LOOSE_CODE, true)
}

export function makerCode(content: MainContent): string | null {
  return codeAfter(content, MAKER_CODE, true)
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

export function labelledBrand(content: MainContent): string | null {
  for (const { before, value, isSetOff } of labelledValues(content, BRAND_LABEL)) {
    if (isSetOff && before === '' && /^[^:]{1,40}$/.test(value)) return value
  }
  return null
}
