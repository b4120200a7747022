import { type ChildNode, Document, Element, type ParentNode, Text } from 'domhandler'
import { html } from 'parse5'
import { giveUp } from './give-up.ts'
import { MARKER, type Tag, tagNamed } from './tags.ts'

export type Attributes = Record<string, string>

/** Inheriting from this has no `constructor` or `__proto__` either, and is quicker than having no prototype. */
const NO_PROPERTIES: object = Object.create(null)

export function newAttributes(): Attributes {
  return Object.create(NO_PROPERTIES)
}

export const NO_ATTRIBUTES: Attributes = Object.freeze(newAttributes())

/** Past these the full parser takes over, and applies the limits that can fail a page. */
const MAX_DEPTH = 1000
const MAX_STEPS = 20_000_000
const MAX_REOPENED = 5000
/** With more of one name open, the "Noah's Ark" clause (HTML §13.2.4.3) may forget one. */
const MAX_ALIKE = 3
const DOCUMENT_TAG = tagNamed('#document')

export function append(parent: ParentNode, node: ChildNode): void {
  const { children } = parent
  node.parent = parent
  if (children.length === 0) {
    // A push would reserve room for 17 children, and most elements have one.
    parent.children = [node]
    return
  }
  const previous = children[children.length - 1]!
  previous.next = node
  node.prev = previous
  children.push(node)
}

/** The tree so far, and the stack of its open elements. Position 0 is the document and 1 is `<html>`. */
export class OpenElements {
  readonly document = new Document([])
  /** In document order, without the content of templates. */
  readonly elements: Element[] = []
  /** Those that may have a marking attribute. */
  readonly marked: Element[] = []
  /** Those of the last tag, if none of them is a marking one. */
  unmarked = NO_ATTRIBUTES
  readonly nodes: ParentNode[] = [this.document]
  readonly tags: Tag[] = [DOCUMENT_TAG]
  current: ParentNode = this.document
  tag = DOCUMENT_TAG
  /** Where the last start tag began. An element that has no tag of its own gets this as its `startIndex` too. */
  tagStart = 0
  templates = 0
  paragraphs = 0
  /** Formatting elements that another's end tag closed, to be opened again at the next content. */
  interrupted: Element[] = []
  private formatting = 0
  private crowded = false
  private steps = 0
  private reopened = 0

  add(name: string, attributes: Attributes, namespace: html.NS = html.NS.HTML): Element {
    const element = new Element(name, attributes, [])
    element.namespace = namespace
    element.startIndex = this.tagStart
    append(this.current, element)
    if (this.templates > 0) return element
    this.elements.push(element)
    // A later tag can add attributes to `<html>` and `<body>`.
    if (attributes !== this.unmarked || this.nodes.length <= 2) this.marked.push(element)
    return element
  }

  addText(data: string): void {
    const { children } = this.current
    const last = children.length > 0 ? children[children.length - 1] : undefined
    if (last instanceof Text) last.data += data
    else append(this.current, new Text(data))
  }

  enter(node: ParentNode, tag: Tag): void {
    if (this.nodes.length >= MAX_DEPTH) giveUp()
    this.nodes.push(node)
    this.tags.push(tag)
    this.current = node
    this.tag = tag
    if (tag.kind === 'paragraph') this.paragraphs++
    else if (tag.kind === 'template') this.templates++
    else if (tag.kind === 'formatting' && ++this.formatting > MAX_ALIKE) this.noteCrowding(tag)
    if (tag.flags & MARKER && this.interrupted.length > 0) giveUp()
  }

  open(tag: Tag, attributes: Attributes): void {
    this.enter(this.add(tag.name, attributes), tag)
  }

  pop(): void {
    const { kind, flags } = this.tag
    if (kind === 'paragraph') this.paragraphs--
    else if (kind === 'template') this.templates--
    else if (kind === 'formatting') this.formatting--
    if (flags & MARKER) this.interrupted = []
    this.nodes.pop()
    this.tags.pop()
    this.current = this.nodes[this.nodes.length - 1]!
    this.tag = this.tags[this.tags.length - 1]!
  }

  /** Closes the element at this position and all that are open inside it. */
  closeAt(position: number): void {
    while (this.tags.length - 1 > position) {
      if (this.tag.flags & MARKER) giveUp()
      if (this.tag.kind === 'formatting' && this.current instanceof Element) {
        if (this.crowded && !(this.tags[position]!.flags & MARKER)) giveUp()
        this.interrupted.unshift(this.current)
      }
      this.pop()
    }
    this.pop()
  }

  reopenFormatting(): void {
    if (this.interrupted.length === 0) return
    for (const { name, attribs } of this.interrupted.splice(0)) {
      if (++this.reopened > MAX_REOPENED) giveUp()
      this.open(tagNamed(name), attribs)
    }
  }

  /** The position of the innermost open element that passes, or 0 if one with a flag of `stop` comes first. */
  findBy(test: (tag: Tag) => boolean, stop: number): number {
    for (let position = this.tags.length - 1; position > 0; position--) {
      const tag = this.tags[position]!
      if (test(tag)) return position
      if (tag.flags & stop) break
      if (++this.steps > MAX_STEPS) giveUp()
    }
    return 0
  }

  find(name: string, stop: number): number {
    return this.tag.name === name ? this.tags.length - 1 : this.findBy((tag) => tag.name === name, stop)
  }

  private noteCrowding(tag: Tag): void {
    let alike = 0
    if (this.findBy((open) => open === tag && ++alike > MAX_ALIKE, MARKER) > 0) this.crowded = true
  }
}
