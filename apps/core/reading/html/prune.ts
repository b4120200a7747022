import { type AnyNode, Document, Element, hasChildren, isTag, type ParentNode } from 'domhandler'
import { selectAll } from './select.ts'

function append(parent: ParentNode, child: ParentNode['children'][number]): void {
  const previous = parent.children.at(-1) ?? null
  if (previous) previous.next = child
  child.prev = previous
  child.parent = parent
  parent.children.push(child)
}

/** A copy of the tree without what the selectors match. The tree itself is shared, and must stay as it is. */
export function withoutMatches(document: Document, selectors: string[]): Document {
  const omitted = new Set<AnyNode>(selectors.flatMap((selector) => selectAll(selector, document)))
  if (omitted.size === 0) return document
  const copy = new Document([])
  // domhandler's deep clone recurses, and a page may be nested deeper than the stack.
  const open: [from: ParentNode, to: ParentNode][] = [[document, copy]]
  for (const [from, to] of open) {
    for (const child of from.children) {
      if (omitted.has(child)) continue
      const clone = isTag(child) ? new Element(child.name, child.attribs, [], child.type) : child.cloneNode()
      append(to, clone)
      if (hasChildren(child) && hasChildren(clone)) open.push([child, clone])
    }
  }
  return copy
}
