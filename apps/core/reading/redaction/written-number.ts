import { type Edit, PHONE_MARK } from './edits.ts'
import { glyphAt, markupIn } from './escapes.ts'

const LINE_BREAK = /[ \t]{0,8}(?:\r\n?|\n)[ \t]{0,200}/y
const SEPARATOR = /^[ \u00a0\u2009\u202f.()/\u2010-\u2013-]$/
/** The digits before this are an amount or a time of day. */
const AMOUNT_TAIL = /^(?:[,:]\d\d?(?!\d)|(?:[ \u00a0]|&nbsp;)?(?:[€$£¥₹%]|&euro;|(?:EUR|USD|GBP)\b)(?! ?\d))/
/** ITU-T E.164 allows 15; a written number may add a trunk prefix, as in +44 (0)20. */
const MAX_DIGITS = 17

/** A number as far as the end of one of its groups of digits. */
export interface Candidate {
  written: string
  digits: string
  end: number
  /** Whether it runs over a line break, as in pretty-printed markup. */
  wraps: boolean
}

function endsInAmount(text: string, { written, end }: Candidate): boolean {
  return /\D\d{1,3}$/.test(written) && AMOUNT_TAIL.test(text.slice(end, end + 12))
}

export function candidatesFrom(text: string, from: number): Candidate[] {
  const candidates: Candidate[] = []
  let written = ''
  let digits = ''
  let end = from
  let wraps = false
  for (let at = from, gap = 0; gap <= 4 && digits.length <= MAX_DIGITS;) {
    LINE_BREAK.lastIndex = at
    const breaks = digits !== '' && LINE_BREAK.test(text)
    const glyph = breaks ? { char: ' ', end: LINE_BREAK.lastIndex } : glyphAt(text, at)
    const char = text.startsWith('\\/', at) ? '/' : glyph.char
    at = glyph.end
    if (/^\d$/.test(char)) {
      digits += char
      end = at
      gap = 0
    } else {
      if (gap === 0 && digits !== '') candidates.push({ written, digits, end, wraps })
      wraps ||= breaks
      if (char !== '' && !SEPARATOR.test(char) && !(char === '+' && digits === '')) break
      gap++
    }
    written += char
  }
  return candidates.filter((candidate) => !endsInAmount(text, candidate))
}

/** The next line is taken in only where the number is not whole without it. */
export function longest(
  candidates: Candidate[],
  fits: (candidate: Candidate) => boolean,
): Candidate | undefined {
  return candidates.findLast((candidate) => !candidate.wraps && fits(candidate)) ?? candidates.findLast(fits)
}

export function mark(text: string, start: number, end: number): Edit {
  return { start, end, text: PHONE_MARK + markupIn(text.slice(start, end)) }
}
