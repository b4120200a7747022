import { shownIn, textBefore, unescaped } from './escapes.ts'
import type { Candidate } from './written-number.ts'

const REACH = 300
const CODE_POINT = /(?:^|[^\p{L}\p{N}])u$/iu
/** A form shows its format as +7 (999) 999-99-99. */
const ONE_DIGIT_REPEATED = /^\d{1,3}(\d)\1{8,}$/

const QUERY = /[?&][\w.[\]-]{1,40}=/
const WORD_END = /(?:[a-z]|%[89a-f][\da-f])(?:\.|,|%2c|\d{1,6},)?$/i
const ESCAPE_END = /(?:%(?!2c)[0-7][\da-f]|\\[nrt])$/i

const PHONE_WORD_END = /(?:tel|phone|fax|mobil|call|whatsapp|sms)[^+=;]{0,20}$/i
const CALL_OR_INDEX = /(?:[\w$]\([^()]{0,80}\)|[)\]]\)|[\w$]\[[^[\]]{0,40}\])$/
const IDENTIFIER = /(?:[a-z][A-Z]\w{0,40}|[_$]\w{0,40}|[a-z]\.[a-z]\w{0,40}|(?:= ?|return |\()\w{1,40}|\d)$/
const CODE_GOES_ON = /^ ?(?:[;*]|\)[;.)]|\+ ?[a-z(])/

/** In a query, and in a path that has other plus signs, a plus after a word stands for a space. */
function isSpaceInUrl(text: string, start: number): boolean {
  const word = textBefore(text, start, REACH)
    .split(/[\s"'<>]/)
    .at(-1)!
  if (!WORD_END.test(word) || ESCAPE_END.test(word)) return false
  // A URL inside another has its plus signs escaped.
  if (text[start] === '%') return /[a-z]%2b[a-z]/i.test(word) && /%3[df]/i.test(word)
  const url = unescaped(word)
  return QUERY.test(url) || (url.includes('/') && /[a-z,]\+[a-z]/i.test(url))
}

function isSum(text: string, start: number, { written, digits, end }: Candidate): boolean {
  if (written.trim() !== digits) return false
  const operand = shownIn(textBefore(text, start, REACH))
  if (!/[\w)\]]$/.test(operand) || PHONE_WORD_END.test(operand)) return false
  const isSpaceAfter = written !== digits
  // "(home) +44…" is how a number is written, but an operator has the same on both its sides.
  if (!isSpaceAfter && !/[)\]]/.test(text[start - 1]!)) return false
  if (CALL_OR_INDEX.test(operand) || CODE_GOES_ON.test(shownIn(text.slice(end, end + 60)))) return true
  return isSpaceAfter && (IDENTIFIER.test(operand) || digits.endsWith('000'))
}

/** Whether a plus sign and digits that could be dialled are something else. */
export function isNoPhoneNumber(text: string, start: number, number: Candidate): boolean {
  return (
    (CODE_POINT.test(textBefore(text, start, 2)) && /^\d{1,6}-\d{1,6}$/.test(number.written)) ||
    ONE_DIGIT_REPEATED.test(number.digits) ||
    isSpaceInUrl(text, start) ||
    isSum(text, start, number)
  )
}
