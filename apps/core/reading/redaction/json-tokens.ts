export interface JsonToken {
  kind: '{' | '}' | '[' | ']' | ':' | ',' | 'string' | 'word'
  start: number
  end: number
}

const TOKEN_START = /[{}[\]:,"']|\/[/*]|[\w@$.+-]+/g
const AFTER_STRING = /\s*(?:[,:;)}\]+]|\/[/*]|$)|[ \t]*[\r\n]|\s+"[\w@]+"\s*:/y

/** A quote ends the string only where JSON could go on from it: templates leave inch marks unescaped. */
function stringEnd(text: string, start: number): number | null {
  const quote = text[start]
  for (let at = start + 1; at < text.length; at++) {
    const char = text[at]
    if (char === '\\') at++
    else if (char === quote) {
      AFTER_STRING.lastIndex = at + 1
      if (quote === "'" || AFTER_STRING.test(text)) return at + 1
    } else if (char === '\n' && quote === "'") return null
  }
  return quote === '"' ? text.length : null
}

function commentEnd(text: string, start: number): number {
  const closer = text[start + 1] === '*' ? '*/' : '\n'
  const end = text.indexOf(closer, start + 2)
  return end === -1 ? start + 2 : end + closer.length
}

/** The tokens of JSON, also of the sloppy kinds and of object literals in a script, with their offsets. */
export function* jsonTokens(text: string): Generator<JsonToken> {
  const pattern = new RegExp(TOKEN_START)
  // Past these no comment can end, and searching again from each start would be quadratic.
  const lastCloser = { '//': text.lastIndexOf('\n'), '/*': text.lastIndexOf('*/') }
  let apostrophesFrom = 0

  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: token, index: start } = match
    switch (token) {
      case '//':
      case '/*':
        if (start < lastCloser[token] && text[start - 1] !== ':') pattern.lastIndex = commentEnd(text, start)
        break
      case '"':
      case "'": {
        if (token === "'" && start < apostrophesFrom) break
        const end = stringEnd(text, start)
        if (end === null) {
          apostrophesFrom = text.indexOf('\n', start) + 1 || text.length
          break
        }
        pattern.lastIndex = end
        yield { kind: 'string', start, end }
        break
      }
      case '{':
      case '}':
      case '[':
      case ']':
      case ':':
      case ',':
        yield { kind: token, start, end: start + 1 }
        break
      default:
        yield { kind: 'word', start, end: start + token.length }
    }
  }
}
