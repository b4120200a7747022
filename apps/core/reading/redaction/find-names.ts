import { glyphAt, type Glyph, textBefore, unescaped, UNSPACED } from './escapes.ts'

const LETTER = /^[\p{L}\p{M}\p{N}_]/u
const BETWEEN_WORDS = /^[\s.,'’-]?$/
const ENDS_IN_WORD = /(?<!\\)[\p{L}\p{M}\p{N}_]-?$/u
const ESCAPED_APOSTROPHE = /\\{1,8}'/y
const LONGEST_WORD = 40
const MOST_GAP = 200

export interface FoundName {
  name: string
  start: number
  end: number
}

/** A percent sign belongs to a URL, and an escaped quote ends a string, so neither is read through. */
function glyphOfName(text: string, start: number): Glyph {
  const char = text[start] ?? '\0'
  if (char !== '\\' && char !== '&' && char !== '<') return { char, start, end: start + 1 }
  ESCAPED_APOSTROPHE.lastIndex = start
  if (ESCAPED_APOSTROPHE.test(text)) return { char: "'", start, end: ESCAPED_APOSTROPHE.lastIndex }
  const glyph = glyphAt(text, start)
  return char === '\\' && glyph.char === '\n' ? { ...glyph, char: '\0' } : glyph
}

function classOf(chars: string[]): string {
  return [...new Set(chars)].map((char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`).join('')
}

/** Where one of the names could start: at a capital with the right letter after it, or at an escape. */
function startsOf(names: string[]): RegExp {
  const firsts = classOf(names.map((name) => name[0]!.toUpperCase()))
  const seconds = classOf(names.flatMap((name) => [name[1]!, name[1]!.toUpperCase()]))
  const hasAccent = names.some((name) => name.charCodeAt(0) > 127)
  const escapes = hasAccent ? String.raw`|&#|&[A-Z]|\\u(?!00[0-7])` : '|&#(?:[6-9]\\d|x[45]\\w);'
  return new RegExp(String.raw`[${firsts}](?=[${seconds}&\\’\s])${escapes}`, 'g')
}

/** The longest name that starts here. Reading stops at the first word that no name goes on with. */
function nameAt(text: string, start: number, names: Set<string>, beginnings: Set<string>): FoundName | null {
  let found: FoundName | null = null
  let read = ''
  let wordLength = 0
  for (let at = start, end = start; wordLength <= LONGEST_WORD && at - end <= MOST_GAP;) {
    const { char, end: next } = glyphOfName(text, at)
    const isLetter = LETTER.test(char)
    if (read === '' && (!isLetter || char !== char.toUpperCase())) return null
    if (wordLength > 0 && (!isLetter || UNSPACED.test(char))) {
      const goesOn = char === '-' && LETTER.test(text[next] ?? '')
      if (!goesOn && names.has(read)) found = { name: read, start, end }
      if (!isLetter && !beginnings.has(read)) break
    }
    at = next
    if (isLetter) {
      read += char.toLowerCase()
      wordLength++
      end = next
    } else if (BETWEEN_WORDS.test(char)) {
      const sign = char === '’' ? "'" : char.trim() || ' '
      if (sign !== ' ' || !read.endsWith(' ')) read += sign
      wordLength = 0
    } else break
  }
  return found
}

/**
 * Each place where one of the folded names stands as whole words and with a capital, also through entities, escapes
 * and inline tags. One pass serves all the names, so the time does not grow with their number.
 */
export function findNames(text: string, names: Set<string>): FoundName[] {
  if (names.size === 0) return []
  const beginnings = new Set<string>()
  for (const name of names) {
    for (const { index } of name.matchAll(/[ .,'-]/g)) beginnings.add(name.slice(0, index))
  }
  // A dotted capital I is folded to two characters.
  const starts = startsOf(Array.from(names, (name) => name.replaceAll('i\u0307', 'İ')))
  const found: FoundName[] = []
  for (const { index } of text.matchAll(starts)) {
    if (index < (found.at(-1)?.end ?? 0)) continue
    let start = index
    // JSON inside a string doubles its backslashes.
    while (text[start] === '\\' && text[start - 1] === '\\' && index - start < 8) start--
    const before = unescaped(textBefore(text, start, 12)).slice(-3)
    if (ENDS_IN_WORD.test(before) && !UNSPACED.test(before.slice(-1))) continue
    const name = nameAt(text, start, names, beginnings)
    if (name) found.push(name)
  }
  return found
}
