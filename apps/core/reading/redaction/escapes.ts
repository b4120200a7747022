import { decodeHTML } from 'entities'

/** One character as a reader would see it, and the stretch of source that spells it. */
export interface Glyph {
  /** Empty for markup that shows nothing. */
  char: string
  start: number
  end: number
}

/** Markup that can stand inside a word without splitting it. */
export const INLINE_MARKUP = String.raw`<!-- ?-->|<\/?(?:span|b|i|em|strong|wbr|font)(?:\s[^<>@]{0,120}|\/)?>`

/** Scripts written without spaces, where a name or an address may touch the next word. */
export const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/

const INLINE = new RegExp(INLINE_MARKUP, 'iy')
const ENTITY = /&(?:amp;){0,2}(#\d{1,7};?|#x[\da-f]{1,6};?|[a-z][a-z\d]{1,9};)/iy
const PERCENT = /%(?:25)?([0-7][\da-f])|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}/iy
/** JSON inside a JSON string doubles its backslashes at each level. */
const BACKSLASH = /\\+(?:u([\da-f]{4})|x([\da-f]{2})|[^\\]?)/iy
const INVISIBLE = /^[\u00ad\u200b-\u200f\u202a-\u202e\u2060]$/

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

function fromHex(digits: string): string {
  return String.fromCharCode(parseInt(digits, 16))
}

/** The character that an escape at this place stands for, and the escape's length. */
function unescapeAt(text: string, at: number): [string, number] | null {
  switch (text[at]) {
    case '&': {
      const match = matchAt(ENTITY, text, at)
      return match && [decodeHTML(`&${match[1]}`), match[0].length]
    }
    case '%': {
      const match = matchAt(PERCENT, text, at)
      if (!match) return null
      const char = match[1] ? fromHex(match[1]) : Buffer.from(match[0].replaceAll('%', ''), 'hex').toString()
      return [char, match[0].length]
    }
    case '\\': {
      const match = matchAt(BACKSLASH, text, at)!
      const code = match[1] ?? match[2]
      return [code ? fromHex(code) : '\n', match[0].length]
    }
    case '<': {
      const match = matchAt(INLINE, text, at)
      return match && ['', match[0].length]
    }
    default:
      return null
  }
}

/** Reads through HTML entities, percent-encoding and JavaScript or JSON escapes. */
export function glyphAt(text: string, start: number): Glyph {
  const [char, length] = unescapeAt(text, start) ?? [text[start] ?? '\n', 1]
  return { char: INVISIBLE.test(char) ? '' : char, start, end: start + length }
}

export function glyphsBetween(text: string, start: number, end: number): Glyph[] {
  const part = text.slice(start, end)
  const glyphs: Glyph[] = []
  for (let at = 0; at < part.length;) {
    const glyph = glyphAt(part, at)
    at = glyph.end
    glyphs.push({ char: glyph.char, start: start + glyph.start, end: start + glyph.end })
  }
  return glyphs
}

/** The tags inside a range that is being removed. They are kept, so that the surrounding elements stay intact. */
export function markupIn(source: string): string {
  return source.includes('<') ? (source.match(new RegExp(INLINE_MARKUP, 'gi'))?.join('') ?? '') : ''
}

const ESCAPE = /\\{1,8}(?:u([\da-f]{4})|x([\da-f]{2})|([/"']))/gi

/** A short stretch of source without its entities and the escapes of JavaScript. Tags stay. */
export function unescaped(source: string): string {
  const text = source.includes('\\')
    ? source.replace(
        ESCAPE,
        (_, long?: string, short?: string, char?: string) => char ?? fromHex(long ?? short!),
      )
    : source
  return text.includes('&') ? decodeHTML(text) : text
}

/** What a short stretch of source shows, on one line. */
export function shownIn(source: string): string {
  return unescaped(source.replace(/<[^<>]*>/g, ' '))
    .replace(/\s+/g, ' ')
    .trim()
}

export function textBefore(text: string, at: number, reach: number): string {
  return text.slice(Math.max(0, at - reach), at)
}
