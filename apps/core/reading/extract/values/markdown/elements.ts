import { Element, isTag, isText, type AnyNode } from 'domhandler'

export const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))

export const BLOCKS = names(
  `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
   figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu mtr nav ol p pre search section
   summary table tbody td tfoot th thead tr ul`,
)

/** `isHidden` is true of every `<iframe>`. This lets it judge one by its attributes alone. */
export const asBlock = ({ attribs }: Element): Element => new Element('div', attribs)

export function isNamed(node: AnyNode | null | undefined, name: string): node is Element {
  return node != null && isTag(node) && node.name === name
}

/** The text of a node that holds one piece of text and nothing else. Its cost does not grow with the node. */
export function soleText(node: AnyNode | null | undefined, levels = 3): string {
  if (node && isText(node)) return node.data.trim()
  return node && isTag(node) && node.children.length === 1 && levels > 0
    ? soleText(node.children[0], levels - 1)
    : ''
}
