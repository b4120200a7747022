const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`
/** `\b` knows only ASCII, and some scripts put no space between words. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{M}])|(?=[${UNSPACED}]))`
const WORD_END = String.raw`(?:(?![\p{L}\p{M}])|(?<=[${UNSPACED}]))`

/** Matches any of the words, whole and in any letter case. Each list is `|`-separated regular expression source. */
export function anyOf(...lists: string[]): RegExp {
  return new RegExp(`${WORD_START}(?:${lists.join('|')})${WORD_END}`, 'iu')
}
