import { type AnyNode, type Document, type Element, isTag, isText, type ParentNode } from 'domhandler'

interface Index {
  all: Element[]
  marked: Element[]
  byName: Map<string, Element[]>
}

/** Few elements have one of these, and asking every element for an attribute is slow. */
export const MARKING_ATTRIBUTES = ['id', 'itemscope', 'itemtype', 'typeof']

/** Not a WeakMap: its entries outlive minor collections, and would carry every tree into the old generation. */
const INDEX = Symbol('elements')

type IndexedDocument = Document & { [INDEX]?: Index }

/** The node after this one in document order, without leaving `root`. */
export function nextNode(node: AnyNode, root: ParentNode, enter: boolean): AnyNode | null {
  const child = enter && isTag(node) ? node.children[0] : undefined
  if (child) return child
  for (let at: AnyNode | null = node; at && at !== root; at = at.parent) {
    if (at.next) return at.next
  }
  return null
}

/** The nearest node in that direction that is an element or has text, from `start` on. */
export function solidNode(start: AnyNode | null | undefined, side: 'prev' | 'next'): AnyNode | null {
  let node = start ?? null
  while (node && !isTag(node) && !(isText(node) && /\S/.test(node.data))) node = node[side]
  return node
}

/** The nearest sibling that is not white space or a comment. */
export function neighbour(node: AnyNode, side: 'prev' | 'next'): AnyNode | null {
  return solidNode(node[side], side)
}

/** In document order. As in a browser, the content of a `<template>` is not among them. */
export function descendants(root: ParentNode): Element[] {
  const found: Element[] = []
  for (let node: AnyNode | null = root.children[0] ?? null; node; node = nextNode(node, root, true)) {
    if (isTag(node)) found.push(node)
  }
  return found
}

/** Lets a parser that already has the lists supply them, which saves a walk of the tree. */
export function rememberElements(document: IndexedDocument, all: Element[], marked: Element[] = all): Index {
  const index = { all, marked, byName: new Map<string, Element[]>() }
  document[INDEX] = index
  return index
}

function indexOf(document: IndexedDocument): Index {
  return document[INDEX] ?? rememberElements(document, descendants(document))
}

/** Every element in document order. The list is made once, so the tree must not be changed. */
export function allElements(document: Document): readonly Element[] {
  return indexOf(document).all
}

/** In document order: all the elements that have one of the `MARKING_ATTRIBUTES`, and perhaps others. */
export function markedElements(document: Document): readonly Element[] {
  return indexOf(document).marked
}

/** The elements with this lower-case name, in document order. The list is shared: do not change it. */
export function elementsNamed(document: Document, name: string): Element[] {
  const { all, byName } = indexOf(document)
  // A page is asked for a handful of names, and a pass for each is cheaper than sorting every element by name.
  const named = byName.get(name) ?? all.filter((element) => element.name === name)
  byName.set(name, named)
  return named
}
