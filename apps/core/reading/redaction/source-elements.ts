/** Reads single short elements straight from a page's source, which saves parsing all of it with positions. */

const LONGEST_TAG = 1000
const LONGEST_CONTENT = 1500
const START_TAG = /^<([a-z][\w:-]{0,30})(?:\s(?:"[^"]*"|'[^']*'|[^"'<>])*)?>/i
const VOID = /^(?:meta|link|img|input|br|hr)$/i
const ANY_TAG = /<(\/?)([a-z][\w:-]*)[^<>]*>/gi
const ATTRIBUTE = /([^\s"'<>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/dg
const RUN = /<!--[^]*?(?:-->|$)|<(script|style|time)\b[^]*?(?:<\/\1>|$)|<[^<>]*>?|[^<]+/gi

/** A part of the source. */
export interface Stretch {
  start: number
  end: number
  source: string
}

export interface SourceElement {
  attributes: Map<string, Stretch>
  /** If its end tag is not near, only the text that it starts with. */
  content: Stretch
}

function attributesOf(tag: string, offset: number): Map<string, Stretch> {
  const attributes = new Map<string, Stretch>()
  for (const { 1: name, indices } of tag.matchAll(ATTRIBUTE)) {
    const [start, end] = indices![2] ?? indices![3] ?? indices![4] ?? [0, 0]
    const source = tag.slice(start, end)
    attributes.set(name!.toLowerCase(), { start: offset + start, end: offset + end, source })
  }
  return attributes
}

function contentLength(following: string, name: string): number {
  let depth = 1
  for (const tag of following.matchAll(ANY_TAG)) {
    if (tag[2]!.toLowerCase() !== name) continue
    depth += tag[1] ? -1 : 1
    if (depth === 0) return tag.index
  }
  return following.search(/[<"\\]|$/)
}

/** The element whose start tag this place is in. */
export function elementAt(text: string, at: number): SourceElement | null {
  const from = Math.max(0, at - LONGEST_TAG)
  const open = from + text.slice(from, at + 1).lastIndexOf('<')
  const tag = open < from ? null : START_TAG.exec(text.slice(open, open + LONGEST_TAG))
  if (!tag || open + tag[0].length <= at) return null
  const name = tag[1]!.toLowerCase()
  const start = open + tag[0].length
  const following = VOID.test(name) ? '' : text.slice(start, start + LONGEST_CONTENT)
  const source = following.slice(0, contentLength(following, name))
  return { attributes: attributesOf(tag[0], open), content: { start, end: start + source.length, source } }
}

/** The elements in whose start tags these matches lie, each once. */
export function* elementsAt(text: string, matches: Iterable<RegExpExecArray>): Generator<SourceElement> {
  let floor = 0
  for (const { index } of matches) {
    if (index < floor) continue
    const element = elementAt(text, index)
    if (!element) continue
    floor = element.content.start
    yield element
  }
}

/** The runs of text between the tags of a stretch, without the space around them. Code and dates are left out. */
export function textsIn({ start, source }: Stretch): Stretch[] {
  const texts: Stretch[] = []
  for (const { 0: run, index } of source.matchAll(RUN)) {
    const words = run.trim()
    if (run.startsWith('<') || words === '') continue
    const from = start + index + run.indexOf(words)
    texts.push({ start: from, end: from + words.length, source: words })
  }
  return texts
}

/** What the first group of each match covers. The pattern needs the flags `d` and `g`. */
export function capturedBy(text: string, pattern: RegExp): Stretch[] {
  return Array.from(text.matchAll(pattern), ({ 1: source, indices }) => {
    const [start, end] = indices![1]!
    return { start, end, source: source! }
  })
}
