function percentEncoded(character: string): string {
  return Buffer.from(character).toString('hex').replaceAll(/../g, '%$&')
}

/** A URL may hold a character as it is or percent-encoded, and a space also as a plus. */
function formsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()])
  const plain = character === ' ' ? '\\+' : character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')
  return `(?:${[plain, ...Array.from(cases, percentEncoded)].join('|')})`
}

/** A regular expression for `~*` that finds a part of a URL, typed as it is stored or as people read it. */
export function urlPattern(typed: string): string {
  const part = typed.trim().replace(/^https?:\/\//i, '')
  return Array.from(part, formsOf).join('')
}
