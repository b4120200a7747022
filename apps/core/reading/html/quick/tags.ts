import { html } from 'parse5'
import { MARKING_ATTRIBUTES } from '../elements.ts'

/** Tags that the HTML standard's "in body" rules (§13.2.6.4.7) treat alike. */
const KINDS = {
  block: `address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer
    header hgroup main menu nav ol search section summary ul`,
  paragraph: 'p',
  heading: 'h1 h2 h3 h4 h5 h6',
  preformatted: 'pre listing',
  item: 'li dd dt',
  formatting: 'a b big code em font i s small strike strong tt u',
  inlineVoid: 'area br embed img input keygen wbr',
  quietVoid: 'base basefont bgsound link meta param source track',
  rawText: 'script style title textarea iframe noembed noframes noscript',
  tablePart: 'caption col colgroup tbody td tfoot th thead tr',
  option: 'option optgroup',
  object: 'applet marquee object',
  root: 'html head body',
  button: 'button',
  form: 'form',
  rule: 'hr',
  select: 'select',
  svg: 'svg',
  table: 'table',
  template: 'template',
  rare: 'frame frameset image math nobr plaintext rb rp rt rtc xmp',
}

export type Kind = keyof typeof KINDS | 'inline'

/** Where a search down the open elements stops. */
export const SCOPE = 1
export const BUTTON_SCOPE = 2
export const LIST_SCOPE = 4
export const TABLE_SCOPE = 8
export const SPECIAL = 16
export const ITEM_SCOPE = 32
/** Formatting elements do not reach into or out of it. */
export const MARKER = 64
/** It can hold only other parts of a table. */
export const TABLE_FRAME = 128
export const FITS_HEAD = 256
/** Where it is the open element, its end tag does nothing but close it. Most end tags are such. */
export const PLAIN_END = 512
/** For an attribute's name, which is looked up like a tag's. */
export const MARKING = 1024

const PLAIN_KINDS = new Set<Kind>(['block', 'paragraph', 'heading', 'item', 'formatting', 'inline'])

export interface Tag {
  name: string
  kind: Kind
  flags: number
}

const MARKERS = 'applet caption marquee object td template th'
const FLAGS: [number, string][] = [
  [SCOPE | BUTTON_SCOPE | LIST_SCOPE, `html table ${MARKERS}`],
  [BUTTON_SCOPE, 'button'],
  [LIST_SCOPE, 'ol ul'],
  [TABLE_SCOPE, 'html table template'],
  [MARKER, MARKERS],
  [TABLE_FRAME, 'table tbody tfoot thead tr colgroup'],
  [FITS_HEAD, 'base basefont bgsound link meta noframes noscript script style template title'],
]

function plainTag(spelling: string, kind: Kind): Tag {
  // V8 interns a property key, and compares interned strings by address.
  const [name = spelling] = Object.keys({ [spelling]: true })
  const isSpecial = html.SPECIAL_ELEMENTS[html.NS.HTML].has(html.getTagID(name))
  const stopsItems = isSpecial && !['address', 'div', 'p'].includes(name)
  return {
    name,
    kind,
    flags:
      (isSpecial ? SPECIAL : 0) |
      (stopsItems ? ITEM_SCOPE : 0) |
      (PLAIN_KINDS.has(kind) ? PLAIN_END : 0) |
      (MARKING_ATTRIBUTES.includes(name) ? MARKING : 0),
  }
}

const KNOWN = new Map<string, Tag>()
let kind: keyof typeof KINDS
for (kind in KINDS) {
  for (const name of KINDS[kind].split(/\s+/)) KNOWN.set(name, plainTag(name, kind))
}
for (const [flag, names] of FLAGS) {
  for (const name of names.split(' ')) KNOWN.get(name)!.flags |= flag
}

export function tagNamed(name: string): Tag {
  return KNOWN.get(name) ?? plainTag(name, 'inline')
}
