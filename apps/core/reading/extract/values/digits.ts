/** Stands for a separator that is known to be decimal, whatever the locale. */
export const DECIMAL_MARK = '\u2396'

const MARKS: Record<string, string> = {
  '\u066b': DECIMAL_MARK,
  '\u066c': "'",
  '\u060c': ',',
  '’': "'",
  ʼ: "'",
  '´': "'",
  '，': ',',
  '．': '.',
  '：': ':',
  '／': '/',
  '％': '%',
  '\u066a': '%',
  '－': '-',
  '−': '-',
  '‐': '-',
  '‑': '-',
}

const DIGIT = /\p{Nd}/u
const FOREIGN = new RegExp(`(?![0-9])[\\p{Nd}\\p{Cf}${Object.keys(MARKS).join('')}]`, 'gu')

/** Unicode lays each script's digits out in a run from zero to nine. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0
  let zero = code
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--
  return (code - zero) % 10
}

/** The text with ASCII digits and separators, single spaces, and no invisible direction marks. */
export function withPlainDigits(text: string): string {
  // Most text is ASCII, and testing for that is much faster than a search by Unicode property.
  const plain = /[^\s!-~]|\ufeff/.test(text)
    ? text.replace(FOREIGN, (char) => MARKS[char] ?? (DIGIT.test(char) ? String(digitValue(char)) : ''))
    : text
  return plain.trim().replace(/\s\s+|[^\S ]/g, ' ')
}
