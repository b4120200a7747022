import { CALL, CALL_AFTER, LEADS_ON, MAYBE_CALL, OTHER_CALL, OTHER_NUMBER } from './call-words.ts'
import { type Edit, PHONE_MARK } from './edits.ts'
import { shownIn, textBefore, unescaped } from './escapes.ts'
import { type ScannedText, search } from './scanned-text.ts'
import { type Candidate, candidatesFrom, longest, mark } from './written-number.ts'

const IN_NUMBER = /[\d ().&\u00a0/\u2010-\u2013-]/
/**
 * Seven digits where words end. Numbers are looked for first, since that is much faster than looking for the words.
 * Long decimals are left out here already, since styles and drawings have thousands of them. A match begins with the character before.
 */
const NUMBER_START = search(
  /[^]\d(?=[\d ().&\u00a0/\u2010-\u2013-]{2})(?!\d{0,2}\.\d{5})(?<=(?:[\s>;\u3000-\uffff]|[^"]:|\\n|\\u00(?:a0|3[eE]))\(?\d)(?<![\d.] \(?\d)(?:(?:[ \u00a0.()/\u2010-\u2013-]|&#?\w{3,6};){0,3}\d){6}/,
  [[/[\s>;:(n0eE\u3000-\uffff]/, /\d/, IN_NUMBER, IN_NUMBER]],
)
const REACH = 400
const MOST_WORDS = 10

const NORTH_AMERICAN = /^(?:1[ .-]?)?(?:\([2-9]\d\d\)[ -]?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}$/
const WITH_AREA_CODE = /^(?:8 ?)?\(\d{2,5}\)/
const WITH_TRUNK_PREFIX = /^0\d{1,4}\D/
/** Other figures are written in these ways too. */
const PLAIN_FORM = /^(?:\d{1,5}(?:[ .-]\d{2,8}){1,4}|\d+)$/
const SHORT_FORM =
  /^(?:[2-9]\d\d-\d{4}|\d\d(?: \d\d){3}|(?!20[0-4]\d (?:19|20))[2-9]\d{3} \d{4}|\d{3} \d\d \d{3})$/
const OTHER_FIGURE = new RegExp(
  [
    String.raw`^(?:(?:19|20)\d\d([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2(?:19|20)?\d\d)(?: |$)`, // A date.
    String.raw`^\d\d?\.[0-5]\d ?[–-]`, // Opening hours.
    String.raw`^\d{1,3}(?:\.\d{1,3}){3}$`, // An IP address.
    String.raw`^\d+\.\d+$|^\d{1,3}(?:[ .]\d{3})*[ .]000$|^\d{3}0+-\d+00$|^\d00-\d+00$`, // An amount, or a range.
    String.raw`^20[1-3]\d[/-]`, // A reference that starts with its year.
    String.raw`^\d{5}-\d{4}$|^1\d{9}$`, // A ZIP+4 code or a Unix time.
  ].join('|'),
)
const UNIT =
  /^(?:[a-z_]|,\d| ?(?:[€$£¥₹%]|(?:times|bytes|ms|seconds|units|shares|rows|kr|zł|kč|eur|usd|руб)(?!\p{L})))/iu
const EXTENSION = /^(?:x|ext)\.? ?\d/i

const CUE = new RegExp(`(${CALL})|${MAYBE_CALL}`, 'giu')
const ENDS_LEADING_ON = new RegExp(`${LEADS_ON}[^\\p{L}\\p{N}]{0,4}$`, 'iu')
const ENDS_AS_OTHER = new RegExp(`(?:${OTHER_NUMBER}(?:\\P{L}+\\p{L}+){0,2}\\P{L}*|[#€$£¥₹] ?)$`, 'iu')
const BLOCK_TAG = /<\/?(?!(?:a|b|i|u|em|strong|span|font|br|nobr)\b)[a-z][^<>]*>/gi
const BLOCK_MARK = '¶'
/** The end of a sentence, unless the number follows at once, or a sign of code. */
const BREAK = /\p{L}{4}[.?] .*\p{L}|[={}"]/u
const ALTERNATIVE = /^ ?(?:[,/|]|,? ?(?:or|oder|ou|o|of|eller|lub|или))(?: (?:on|at))? ?$/i

type Form = 'sure' | 'plain'

function formOf(candidate: Candidate): Form | null {
  const { digits } = candidate
  const written = candidate.written.replace(/[\u00a0\u2009\u202f]/g, ' ').replace(/[\u2010-\u2013]/g, '-')
  if (candidate.wraps && digits.length > 11) return null
  if (NORTH_AMERICAN.test(written)) return 'sure'
  // A short group after a whole number is the next figure, as in "24 hours".
  if (OTHER_FIGURE.test(written) || / \d$|\d{4} \d\d?(?:\D|$)(?<=(?:\d\D{0,3}){11})/.test(written))
    return null
  const isPrefixed = WITH_AREA_CODE.test(written) || WITH_TRUNK_PREFIX.test(written)
  if (isPrefixed)
    return digits.length >= 9 && digits.length <= (digits.startsWith('00') ? 15 : 13) ? 'sure' : null
  const hasLength = digits.length >= 9 && digits.length <= 11
  return (hasLength ? PLAIN_FORM : SHORT_FORM).test(written) ? 'plain' : null
}

/** The words before a place. In an attribute, only its own. */
function wordsBefore(text: string, at: number): string {
  let source = textBefore(text, at, REACH)
  const open = source.lastIndexOf('<')
  if (open > source.lastIndexOf('>')) source = source.slice(Math.max(open, source.lastIndexOf('=')) + 2)
  const tagged = unescaped(source).replaceAll('\\n', ' ').replace(BLOCK_TAG, BLOCK_MARK)
  return shownIn(tagged).slice(-120)
}

function isAskedFor(words: string, form: Form): boolean {
  const cues = [...words.matchAll(CUE)]
  const cue = cues.at(-1)
  if (!cue) return false
  const between = words.slice(cue.index + cue[0].length)
  const count = between.match(/[\p{L}\p{N}][\p{L}\p{N}'’-]*/gu)?.length ?? 0
  if (count > MOST_WORDS || BREAK.test(between) || between.includes('\0')) return false
  const leadsOn = ENDS_LEADING_ON.test(between)
  if (!leadsOn && ENDS_AS_OTHER.test(between)) return false
  const isCall = cues.some((one) => one[1] !== undefined && cue.index - one.index < 20)
  const isApart = between.includes(BLOCK_MARK)
  if (form === 'sure') return leadsOn || count === 0 || (isCall && count <= (isApart ? 3 : 6))
  if (isApart || OTHER_CALL.test(words.slice(Math.max(0, cue.index - 12)))) return false
  return isCall ? leadsOn || count === 0 : leadsOn && /^[ -](?:us|me|oss|os|nous|sie)\b/i.test(between)
}

/** Whether it is offered beside the number before it, as in "call … or …". */
function isAlternative(text: string, start: number, lastEnd: number | undefined): boolean {
  const before = textBefore(text, start, 60)
  const marked = before.lastIndexOf(PHONE_MARK)
  if (marked !== -1 && ALTERNATIVE.test(shownIn(before.slice(marked + PHONE_MARK.length)))) return true
  return (
    lastEnd !== undefined && start - lastEnd < 60 && ALTERNATIVE.test(shownIn(text.slice(lastEnd, start)))
  )
}

/** Removes national numbers that the words around them ask the reader to call. */
export function redactCalled(page: ScannedText): number {
  const { text } = page
  const edits: Edit[] = []
  for (const match of page.matches(NUMBER_START)) {
    const index = match.index + 1
    const start = text[index - 1] === '(' && /^\d+\)/.test(text.slice(index, index + 7)) ? index - 1 : index
    const lastEnd = edits.at(-1)?.end
    if (start < (lastEnd ?? 0)) continue
    const number = longest(candidatesFrom(text, start), (candidate) => formOf(candidate) !== null)
    if (!number) continue
    const after = unescaped(text.slice(number.end, number.end + 20))
    // Only a part of a longer figure fits.
    if (/^[./-]\d/.test(after) || (UNIT.test(after) && !EXTENSION.test(after))) continue
    const form = formOf(number)!
    if (form === 'plain' && /^ \d{3}/.test(after)) continue
    const isCalled =
      (form === 'sure' && (CALL_AFTER.test(after) || isAlternative(text, start, lastEnd))) ||
      isAskedFor(wordsBefore(text, start), form)
    if (isCalled) edits.push(mark(text, start, number.end))
  }
  page.edit(edits)
  return edits.length
}
