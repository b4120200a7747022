import { Comment, Element } from 'domhandler'
import { parseFully } from '../full-parser.ts'
import { BodyRules } from './body-rules.ts'
import { giveUp } from './give-up.ts'
import { append, type Attributes, newAttributes, NO_ATTRIBUTES, OpenElements } from './open-elements.ts'
import { endTagInSelect, startTagInSelect } from './select-box.ts'
import { endSvgTag, isInHtmlHolder, isInSvg, startSvgTag } from './svg.ts'
import { FITS_HEAD, SCOPE, TABLE_FRAME, type Tag, tagNamed } from './tags.ts'

/** The insertion modes of HTML §13.2.6.4, in order. Those for tables follow from the open element. */
const INITIAL = 0
const BEFORE_HTML = 1
const BEFORE_HEAD = 2
const IN_HEAD = 3
const AFTER_HEAD = 4
const IN_BODY = 5
const AFTER_BODY = 6
const AFTER_HTML = 7

const NOT_SPACE = /[^\t\n\f ]/

/** Sends each token to the rules of the place that it is in, and supplies `<html>`, `<head>` and `<body>`. */
export class TreeBuilder {
  readonly stack = new OpenElements()
  private readonly body = new BodyRules(this.stack)
  private mode = INITIAL
  private inSelect = false
  private dropsNewline = false

  doctype(source: string): void {
    if (this.mode !== INITIAL) giveUp()
    const parsed = parseFully(source)
    const doctype = parsed.children[0]!
    doctype.next = null
    append(this.stack.document, doctype)
    this.stack.document['x-mode'] = parsed['x-mode']
    this.mode = BEFORE_HTML
  }

  comment(data: string): void {
    const { nodes, current } = this.stack
    this.dropsNewline = false
    append(
      this.mode === AFTER_HTML ? nodes[0]! : this.mode === AFTER_BODY ? nodes[1]! : current,
      new Comment(data),
    )
  }

  takesCdata(): boolean {
    return isInSvg(this.stack) && !isInHtmlHolder(this.stack)
  }

  text(source: string): void {
    const { stack } = this
    let data = this.withoutFirstNewline(source)
    if (this.mode !== IN_BODY && stack.templates === 0) data = this.textOutsideBody(data)
    if (data === '') return
    if (stack.tag.flags & TABLE_FRAME) {
      if (NOT_SPACE.test(data)) giveUp()
    } else {
      stack.reopenFormatting()
    }
    stack.addText(data)
  }

  /** The whole content of the element that `startTag` has just opened, which this closes. */
  rawText(source: string): void {
    const data = this.withoutFirstNewline(source)
    if (data !== '') this.stack.addText(data)
    this.stack.pop()
    if (this.mode === AFTER_HEAD) this.stack.pop()
  }

  /** True if the element's content is raw text. */
  startTag(tag: Tag, attributes: Attributes, selfClosing: boolean): boolean {
    const { stack } = this
    this.dropsNewline = false
    if (isInSvg(stack)) {
      startSvgTag(stack, tag, attributes, selfClosing)
    } else if (this.inSelect) {
      startTagInSelect(stack, tag, attributes)
    } else if (tag.kind === 'root') {
      this.startRoot(tag, attributes)
    } else if (stack.tag.flags & TABLE_FRAME && tag.kind !== 'tablePart') {
      return this.startStrangerInTable(tag, attributes)
    } else if (this.mode === AFTER_HEAD && tag.flags & FITS_HEAD && tag.name !== 'noscript') {
      return this.startLateInHead(tag, attributes)
    } else {
      if (this.mode !== IN_BODY && stack.templates === 0) {
        this.advanceTo(this.mode <= IN_HEAD && tag.flags & FITS_HEAD ? IN_HEAD : IN_BODY)
      }
      this.body.startTag(tag, attributes, selfClosing)
      this.inSelect = tag.kind === 'select'
      this.dropsNewline = tag.kind === 'preformatted' || tag.name === 'textarea'
      return tag.kind === 'rawText'
    }
    return false
  }

  endTag(tag: Tag): void {
    const { stack } = this
    this.dropsNewline = false
    if (isInSvg(stack)) return endSvgTag(stack, tag)
    if (this.inSelect) {
      endTagInSelect(stack, tag)
      this.inSelect = tag.kind !== 'select'
      return
    }
    if (stack.tag.flags & TABLE_FRAME && tag.kind !== 'tablePart' && tag.kind !== 'table') {
      if (stack.tag.name === 'colgroup' || tag.kind === 'paragraph' || tag.name === 'br') giveUp()
    }
    if (stack.tag.kind === 'template' && tag.kind !== 'template') giveUp()
    if (this.mode !== IN_BODY && stack.templates === 0 && !this.endsInBody(tag)) return

    if (tag.kind !== 'root') this.body.endTag(tag)
    else if (tag.name !== 'head' && stack.find('body', SCOPE) > 0) {
      this.mode = tag.name === 'body' ? AFTER_BODY : AFTER_HTML
    }
  }

  finish(): void {
    if (this.stack.templates > 0) giveUp()
    this.advanceTo(IN_BODY)
  }

  private withoutFirstNewline(data: string): string {
    const drops = this.dropsNewline && data.startsWith('\n')
    this.dropsNewline = false
    return drops ? data.slice(1) : data
  }

  /** Implies the tags that lead to a mode, the last of them with these attributes. */
  private advanceTo(mode: number, attributes = NO_ATTRIBUTES): void {
    const { stack } = this
    while (this.mode < mode) {
      this.mode++
      const given = this.mode === mode ? attributes : NO_ATTRIBUTES
      if (this.mode === BEFORE_HTML) stack.document['x-mode'] = 'quirks'
      if (this.mode === BEFORE_HEAD) stack.open(tagNamed('html'), given)
      if (this.mode === IN_HEAD) stack.open(tagNamed('head'), given)
      if (this.mode === AFTER_HEAD) stack.pop()
      if (this.mode === IN_BODY) stack.open(tagNamed('body'), given)
    }
    this.mode = mode
  }

  /** Deals with the leading white space, and returns what belongs in the body. */
  private textOutsideBody(data: string): string {
    const found = data.search(NOT_SPACE)
    const spaces = found === -1 ? data.length : found
    if (spaces > 0 && this.mode >= IN_HEAD) {
      this.stack.reopenFormatting()
      this.stack.addText(data.slice(0, spaces))
    }
    if (found !== -1) this.advanceTo(IN_BODY)
    return data.slice(spaces)
  }

  /** Outside the body: whether this end tag is one for the body's rules. */
  private endsInBody({ name }: Tag): boolean {
    if (this.mode > IN_BODY || name === 'body' || name === 'html' || name === 'br') this.advanceTo(IN_BODY)
    else if (name === 'head') this.advanceTo(AFTER_HEAD)
    else if (this.mode === INITIAL) this.advanceTo(BEFORE_HTML)
    return this.mode === IN_BODY
  }

  private startRoot({ name }: Tag, attributes: Attributes): void {
    const { stack } = this
    if (stack.templates > 0 || stack.tag.flags & TABLE_FRAME) giveUp()
    const mode = name === 'html' ? BEFORE_HEAD : name === 'head' ? IN_HEAD : IN_BODY
    if (this.mode < mode) return this.advanceTo(mode, attributes)
    if (this.mode > IN_BODY && name !== 'html') this.mode = IN_BODY
    // A second such tag adds the attributes that the first one lacks.
    const first = stack.nodes[name === 'html' ? 1 : 2]
    if (name === 'head' || !(first instanceof Element)) return
    if (first.attribs === NO_ATTRIBUTES) first.attribs = newAttributes()
    for (const key in attributes) first.attribs[key] ??= attributes[key]!
  }

  /** A browser moves all but these few out, to before the table. */
  private startStrangerInTable(tag: Tag, attributes: Attributes): boolean {
    const { stack } = this
    if (stack.tag.name === 'colgroup') giveUp()
    if (tag.name === 'script' || tag.name === 'style') stack.open(tag, attributes)
    else if (tag.name === 'input' && attributes.type?.toLowerCase() === 'hidden')
      stack.add(tag.name, attributes)
    else if (tag.name === 'form') this.body.addEmptyForm(attributes)
    else giveUp()
    return tag.kind === 'rawText'
  }

  /** A script or a `<meta>` between `</head>` and `<body>` goes into the head. */
  private startLateInHead(tag: Tag, attributes: Attributes): boolean {
    const { stack } = this
    if (tag.kind === 'template') giveUp()
    stack.enter(stack.elements[1]!, tagNamed('head'))
    this.body.startTag(tag, attributes, false)
    if (tag.kind !== 'rawText') stack.pop()
    return tag.kind === 'rawText'
  }
}
