const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`
/** `\b` knows only ASCII, and some scripts put no space between words. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{M}])|(?=[${UNSPACED}]))`
const WORD_END = String.raw`(?:(?![\p{L}\p{M}])|(?<=[${UNSPACED}]))`

/** The edges of words are slow to compile and to test at every place, and most texts have none of the words. */
class WholeWords extends RegExp {
  readonly #anywhere: RegExp

  constructor(words: string) {
    super(`${WORD_START}(?:${words})${WORD_END}`, 'iu')
    this.#anywhere = new RegExp(words, 'iu')
  }

  static override get [Symbol.species](): RegExpConstructor {
    return RegExp
  }

  override exec(text: string): RegExpExecArray | null {
    return this.#anywhere.test(text) ? super.exec(text) : null
  }
}

/** Matches any of the words, whole and in any letter case. Each list is `|`-separated regular expression source. */
export function anyOf(...lists: string[]): RegExp {
  return new WholeWords(lists.join('|'))
}
