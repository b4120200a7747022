import { type AnyNode, type Document, type Element, isTag, isText } from 'domhandler'

const NEVER_SHOWN = new Set(
  'script style template noscript noembed noframes iframe head title desc metadata datalist rp'.split(' '),
)

const SET_APART = new Set(
  `address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
   figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup
   option p pre search section select summary table tbody td textarea tfoot th thead tr ul xmp`.split(/\s+/),
)

const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i
/** NUL, soft hyphen, zero-width space, word joiner and a stray byte-order mark. */
const INVISIBLE = /[\0\u00ad\u200b\u2060\ufeff]/g

/** Hidden by its own markup. Style sheets are not read. */
export function isHidden(element: Element): boolean {
  const { hidden, style } = element.attribs
  if (NEVER_SHOWN.has(element.name)) return true
  if (hidden !== undefined && hidden !== 'until-found') return true
  return style !== undefined && HIDING_STYLE.test(style)
}

/** The text that stands directly in an element, as it was written: a script's source, for example. */
export function ownText(element: Element): string {
  return element.children.map((child) => (isText(child) ? child.data : '')).join('')
}

export function foldSpaces(text: string): string {
  return text.replace(INVISIBLE, '').replace(/\s+/g, ' ').trim()
}

/** The text as a reader sees it. The element asked for is read even if it is hidden itself. */
export function visibleText(root: Element | Document): string {
  let text = ''
  let node: AnyNode | null = root.children[0] ?? null
  while (node) {
    if (isText(node)) text += node.data
    if (isTag(node) && !isHidden(node)) {
      if (SET_APART.has(node.name)) text += ' '
      if (node.children[0]) {
        node = node.children[0]
        continue
      }
    }
    while (!node.next && node.parent && node.parent !== root) {
      node = node.parent
      if (isTag(node) && SET_APART.has(node.name)) text += ' '
    }
    node = node.next
  }
  return foldSpaces(text)
}
