import { decodeHTML } from 'entities/decode'

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'svg'])
const INLINE = new Set(
  'a abbr b bdi code del em font i ins mark s small span strong sub sup time u'.split(' '),
)

function endOf(name: string, html: string, from: number): number {
  const closing = new RegExp(name === '!--' ? '-->' : `</${name}[^<>]*>`, 'gi')
  closing.lastIndex = from
  return closing.test(html) ? closing.lastIndex : html.length
}

/**
 * Roughly the text that a reader sees, a block to a line. It is only for showing what differs.
 * The browser's own parser is not used, so that crawled markup never becomes elements, even detached ones.
 */
export function visibleLines(html: string): string[] {
  const tags = /<(!--)|<(\/?)([a-z!?][^\s<>/]{0,50})(?:"[^"<]*"|[^<>"])*>/gi
  const pieces: string[] = []
  let position = 0
  for (let tag = tags.exec(html); tag; tag = tags.exec(html)) {
    const name = (tag[1] ?? tag[3] ?? '').toLowerCase()
    const opensUnseen = name === '!--' || (UNSEEN.has(name) && !tag[2] && !tag[0].endsWith('/>'))
    pieces.push(html.slice(position, tag.index).replaceAll(/\s+/g, ' '))
    if (opensUnseen) tags.lastIndex = endOf(name, html, tags.lastIndex)
    else if (!INLINE.has(name)) pieces.push('\n')
    position = tags.lastIndex
  }
  pieces.push(html.slice(position))
  const lines = pieces.join('').split('\n')
  return lines.map((line) => decodeHTML(line).replaceAll(/\s+/g, ' ').trim()).filter(Boolean)
}
