import { EMPLOYMENT_TYPES, NOT_REMOTE, OTHER_EMPLOYMENT, REMOTE } from './job-words.ts'

/** schema.org's names for the kinds of employment in a text: `Regular Full Time` is `FULL_TIME`. */
export function employmentCodes(text: string): string[] {
  const parts = [text.slice(0, 200), ...text.slice(0, 200).split(/ ?[,;] ?/)]
  return EMPLOYMENT_TYPES.filter(([, words]) => parts.some((part) => words.test(part))).map(([code]) => code)
}

export function namesEmployment(text: string): boolean {
  return employmentCodes(text).length > 0 || OTHER_EMPLOYMENT.test(text)
}

/** Hybrid work is not remote. Null if the text says neither, or offers a choice. */
export function saysRemote(text: string): boolean | null {
  if (!NOT_REMOTE.test(text)) return REMOTE.test(text) || null
  return REMOTE.test(text) && /[,;/]| or /i.test(text) ? null : false
}

const TERM_WORDS = [...EMPLOYMENT_TYPES.map(([, words]) => words), OTHER_EMPLOYMENT, NOT_REMOTE, REMOTE]

/** The text is a tag such as `Full-time, permanent` or `Fully remote`, and not `Remote Sensing Intern`. */
export function isOnlyTerms(text: string): boolean {
  if (text.length > 50) return false
  const rest = TERM_WORDS.reduce((left, words) => left.replace(words, ''), text)
  return (
    rest !== text &&
    !/\p{L}/u.test(rest.replace(/\b(?:fully|job|position|role|work|employee|contract|or|and|oder)\b/gi, ''))
  )
}
