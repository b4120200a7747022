export interface TagHandler {
  /** `name` is in lower case, with its prefix. `attributes` is the rest of the tag as written. */
  open(name: string, attributes: string): void
  close(name: string): void
  /** With its entities still escaped, since a chunk may end inside one. */
  text(escaped: string): void
}

const CDATA_START = '<![CDATA['
const CDATA_END = ']]>'
const LONGEST_TAG = 64 * 1024
const TAG_NAME = /[^\s/>]*/y
const TAG_START = /[a-z_/?!]/i

/**
 * Returns a function that takes XML chunk by chunk. A conforming parser must stop at a bare ampersand or a
 * stray tag, and sitemaps made by templates are full of both. This one checks nothing, keeps no stack and
 * expands no entity that a document defines, so its time is linear and its memory fixed.
 */
export function tagScanner(handler: TagHandler): (chunk: string) => void {
  let carried = ''
  let sectionEnd: string | null = null

  function scanSection(text: string, from: number, mark: string): number {
    const found = text.indexOf(mark, from)
    const end = found < 0 ? Math.max(from, text.length - mark.length + 1) : found
    if (mark === CDATA_END) handler.text(text.slice(from, end).replaceAll('&', '&amp;'))
    if (found >= 0) sectionEnd = null
    return found < 0 ? end : end + mark.length
  }

  function scanTag(text: string, open: number): number {
    if (text.startsWith(CDATA_START, open)) {
      sectionEnd = CDATA_END
      return open + CDATA_START.length
    }
    if (text.startsWith('<!--', open)) {
      sectionEnd = '-->'
      return open + 4
    }
    const first = text[open + 1]
    if (first !== undefined && !TAG_START.test(first)) {
      handler.text('<')
      return open + 1
    }
    const close = text.indexOf('>', open)
    if (close < 0) return text.length - open > LONGEST_TAG ? text.length : open
    TAG_NAME.lastIndex = open + (first === '/' ? 2 : 1)
    const name = TAG_NAME.exec(text)?.[0].toLowerCase() ?? ''
    if (first !== '/') handler.open(name, text.slice(TAG_NAME.lastIndex, close))
    if (first === '/' || text[close - 1] === '/') handler.close(name)
    return close + 1
  }

  function scanText(text: string, from: number): number {
    const found = text.indexOf('<', from)
    const end = found < 0 ? text.length : found
    handler.text(text.slice(from, end))
    return end
  }

  return (chunk) => {
    const text = carried + chunk
    let at = 0
    while (at < text.length) {
      const before = at
      if (sectionEnd !== null) at = scanSection(text, at, sectionEnd)
      else at = text[at] === '<' ? scanTag(text, at) : scanText(text, at)
      if (at === before) break
    }
    carried = text.slice(at)
  }
}
