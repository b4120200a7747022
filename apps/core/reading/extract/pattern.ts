/** Flags as Python and PCRE write them, at the start. */
const INLINE_FLAGS = /^\(\?([ims]+)\)/

/** `^` and `$` match at each line. Throws a SyntaxError for what is no regular expression. */
export function compilePattern(pattern: string): RegExp {
  const [prefix = '', asked = ''] = INLINE_FLAGS.exec(pattern) ?? []
  const source = pattern.slice(prefix.length)
  // Unicode mode is needed for \p{L}, but refuses harmless escapes such as \- and \#.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source) ? 'u' : ''
  return new RegExp(source, [...new Set(`gm${asked}${unicode}`)].join(''))
}

/** Of each match, the first group that took part in it, or the whole match if the pattern has no group. */
export function* picks(pattern: RegExp, text: string): Generator<string> {
  for (const [whole, ...groups] of text.matchAll(pattern))
    yield groups.length === 0 ? whole : (groups.find((group) => group !== undefined) ?? '')
}
