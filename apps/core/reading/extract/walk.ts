import { isTag, isText, type AnyNode, type Element, type ParentNode } from 'domhandler'

export interface Visitor {
  /** False leaves out the element's contents, and its `leave`. */
  enter: (element: Element) => boolean
  text: (data: string, parent: ParentNode) => void
  leave: (element: Element) => void
}

/** Visits what is under `root` in the page's order, without recursion. */
export function walk(root: ParentNode, visitor: Visitor): void {
  let node: AnyNode | null = root.children[0] ?? null
  while (node) {
    if (isText(node)) visitor.text(node.data, node.parent ?? root)
    if (isTag(node) && visitor.enter(node)) {
      if (node.children[0]) {
        node = node.children[0]
        continue
      }
      visitor.leave(node)
    }
    while (!node.next && node.parent && node.parent !== root) {
      node = node.parent
      if (isTag(node)) visitor.leave(node)
    }
    node = node.next
  }
}
