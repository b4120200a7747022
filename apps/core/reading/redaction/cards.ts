import { redactAnyNumbers } from './any-numbers.ts'
import type { Edit } from './edits.ts'
import { type ScannedText, search } from './scanned-text.ts'
import { elementsAt, type Stretch, textsIn, capturedBy } from './source-elements.ts'

/** A property of a vCard or an iCalendar with its folded lines, also where the card is a string in JSON. */
const CARD_LINE =
  /(?<=^|\\n|\.)(?:TEL|CONTACT|X-[\w-]{0,40}(?:PHONE|TEL|MOBILE|FAX)(?:-[\w-]{1,20})?)(?:;(?:\\?"[^"\r\n]{0,200}"|[^":\r\n]){0,300})?:((?:\r?\n[ \t]|\\[,;]|[^\r\n\\"<]){1,300})/dgim
const FOLD = /\r?\n[ \t]/g
/** The same property in jCard and in xCard. */
const DATA_CARDS = [
  /"tel"(?<=\[\s{0,80}"tel")\s{0,80},\s{0,80}\{[^{}]{0,300}\}\s{0,80},\s{0,80}"text"\s{0,80},\s{0,80}"([^"\\]{1,80})/dg,
  /<tel>\s{0,80}(?:<parameters>(?:(?!<\/?tel>)[^]){0,400}?<\/parameters>\s{0,80})?(?:<text>)?([^<]{1,80})/dg,
]
const HCARD_CLASS = search(/tel(?=["'\s>])(?<=class=(?:["'](?:[^"'<>]{0,200}\s)?)?(?:p-)?tel)/, ['tel'])

/** This spares most pages the three searches above. */
const MAY_HAVE_TEL = search(/tel(?=["'\s>])(?<![a-z]tel)(?<=\[\s{0,80}"tel|<tel|class=["']?[^"'<>]{0,210})/, [
  'tel',
])
/** A property with parameters is known by itself, as in an excerpt. */
const CARD_SIGN = search(/BEGIN:V|TEL;/, ['begin', 'tel'])

function* phoneValues(page: ScannedText): Generator<Stretch> {
  const { text } = page
  if (page.has(CARD_SIGN) || /^\s*begin:v/i.test(text.slice(0, 100))) {
    for (const line of capturedBy(text, CARD_LINE)) yield { ...line, source: line.source.replace(FOLD, '') }
  }
  if (!page.has(MAY_HAVE_TEL)) return
  for (const pattern of DATA_CARDS) yield* capturedBy(text, pattern)
  for (const { attributes, content } of elementsAt(text, page.matches(HCARD_CLASS))) {
    const title = attributes.get('title')
    if (title) yield title
    for (const run of textsIn(content)) yield { ...run, source: run.source.replaceAll('&nbsp;', '\u00a0') }
  }
}

/** Removes the numbers in the phone properties of vCard, iCalendar and hCard. */
export function redactCards(page: ScannedText): number {
  const edits = new Map<number, Edit>()
  let count = 0
  for (const { start, end, source: value } of phoneValues(page)) {
    const numbers = redactAnyNumbers(value)
    if (numbers.count === 0 || edits.has(start)) continue
    edits.set(start, { start, end, text: numbers.text })
    count += numbers.count
  }
  page.edit([...edits.values()])
  return count
}
