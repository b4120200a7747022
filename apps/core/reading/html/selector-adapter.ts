import type { Options } from 'css-select'
import { type AnyNode, type Element, hasChildren, isTag, isText } from 'domhandler'
import { descendants, nextNode } from './elements.ts'

function findOne(test: (element: Element) => boolean, nodes: AnyNode[]): Element | null {
  for (const top of nodes.filter(isTag)) {
    for (let node: AnyNode | null = top; node; node = nextNode(node, top, true)) {
      if (isTag(node) && test(node)) return node
    }
  }
  return null
}

function getText(top: AnyNode): string {
  if (!isTag(top)) return isText(top) ? top.data : ''
  let text = ''
  for (let node: AnyNode | null = top; node; node = nextNode(node, top, true)) {
    if (isText(node)) text += node.data
  }
  return text
}

function prevElementSibling(node: AnyNode): Element | null {
  let previous = node.prev
  while (previous && !isTag(previous)) previous = previous.prev
  return previous
}

/** The engine's own adapter recurses in `:has` and `:contains`, which a deep page would overflow. */
export const selectorAdapter: NonNullable<Options<AnyNode, Element>['adapter']> = {
  isTag,
  getText,
  findOne,
  prevElementSibling,
  existsOne: (test, nodes) => findOne(test, nodes) !== null,
  findAll: (test, nodes) => nodes.filter(isTag).flatMap((top) => [top, ...descendants(top)].filter(test)),
  getAttributeValue: (element, name) => element.attribs[name],
  hasAttrib: (element, name) => element.attribs[name] !== undefined,
  getChildren: (node) => (hasChildren(node) ? node.children : []),
  getName: (element) => element.name,
  getParent: (node) => node.parent,
  getSiblings: (node) => node.parent?.children ?? [node],
  removeSubsets: (nodes) => nodes,
}
