import { Document, type Element } from 'domhandler'
import { giveUp } from './give-up.ts'
import { append, type Attributes, NO_ATTRIBUTES, type OpenElements } from './open-elements.ts'
import { endTablePart, startTablePart } from './tables.ts'
import { BUTTON_SCOPE, ITEM_SCOPE, LIST_SCOPE, MARKER, PLAIN_END, SCOPE, SPECIAL, type Tag } from './tags.ts'
import { startSvgTag } from './svg.ts'

const isListItem = (tag: Tag): boolean => tag.name === 'li'
const isDescriptionItem = (tag: Tag): boolean => tag.name === 'dd' || tag.name === 'dt'
const isHeading = (tag: Tag): boolean => tag.kind === 'heading'

/** The rules of HTML §13.2.6.4.7, "in body", as far as they only add to the end of the tree. */
export class BodyRules {
  private readonly stack: OpenElements
  /** The standard's form element pointer: while it is set, another `<form>` is ignored. */
  private form: Element | null = null

  constructor(stack: OpenElements) {
    this.stack = stack
  }

  startTag(tag: Tag, attributes: Attributes, selfClosing: boolean): void {
    const { stack } = this
    switch (tag.kind) {
      case 'block':
      case 'paragraph':
      case 'preformatted':
        this.closeParagraph()
        return stack.open(tag, attributes)
      case 'formatting':
        if (tag.name === 'a') this.endFormatting(tag, true)
        return this.openInline(tag, attributes)
      case 'inline':
      case 'object':
      case 'select':
        return this.openInline(tag, attributes)
      case 'item':
        this.close(stack.findBy(tag.name === 'li' ? isListItem : isDescriptionItem, ITEM_SCOPE))
        this.closeParagraph()
        return stack.open(tag, attributes)
      case 'inlineVoid':
        stack.reopenFormatting()
        return void stack.add(tag.name, attributes)
      case 'heading':
        this.closeParagraph()
        if (stack.tag.kind === 'heading') stack.pop()
        return stack.open(tag, attributes)
      case 'quietVoid':
        return void stack.add(tag.name, attributes)
      case 'rawText':
        return stack.open(tag, attributes)
      case 'tablePart':
        return startTablePart(stack, tag, attributes)
      case 'table':
        if (stack.document['x-mode'] !== 'quirks') this.closeParagraph()
        return stack.open(tag, attributes)
      case 'button':
        this.close(stack.find('button', SCOPE))
        return this.openInline(tag, attributes)
      case 'option':
        if (stack.tag.name === 'option') stack.pop()
        return this.openInline(tag, attributes)
      case 'rule':
        this.closeParagraph()
        return void stack.add(tag.name, attributes)
      case 'form':
        return this.startForm(tag, attributes)
      case 'svg':
        stack.reopenFormatting()
        return startSvgTag(stack, tag, attributes, selfClosing)
      case 'template':
        return this.startTemplate(tag, attributes)
      default:
        giveUp()
    }
  }

  endTag(tag: Tag): void {
    const { stack } = this
    if (tag === stack.tag && tag.flags & PLAIN_END && stack.interrupted.length === 0) return stack.pop()
    switch (tag.kind) {
      case 'block':
      case 'preformatted':
      case 'button':
      case 'object':
        return this.close(stack.find(tag.name, SCOPE))
      case 'formatting':
        return this.endFormatting(tag, false)
      case 'paragraph':
        if (!this.closeParagraph()) stack.add('p', NO_ATTRIBUTES)
        return
      case 'item':
        return this.close(stack.find(tag.name, tag.name === 'li' ? LIST_SCOPE : SCOPE))
      case 'heading':
        return this.close(stack.findBy(isHeading, SCOPE))
      case 'table':
      case 'tablePart':
        return endTablePart(stack, tag)
      case 'form':
        return this.endForm()
      case 'template':
        if (stack.templates > 0 && stack.find('template', SCOPE) === 0) giveUp()
        return this.close(stack.find('template', SCOPE))
      default:
        if (tag.name === 'br') this.startTag(tag, NO_ATTRIBUTES, false)
        else this.close(stack.find(tag.name, SPECIAL))
    }
  }

  /** Between the rows of a table, a form stays empty. */
  addEmptyForm(attributes: Attributes): void {
    if (this.stack.templates === 0) this.form ??= this.stack.add('form', attributes)
  }

  private close(position: number): void {
    if (position > 0) this.stack.closeAt(position)
  }

  private closeParagraph(): boolean {
    const position = this.stack.paragraphs > 0 ? this.stack.find('p', BUTTON_SCOPE) : 0
    this.close(position)
    return position > 0
  }

  private openInline(tag: Tag, attributes: Attributes): void {
    this.stack.reopenFormatting()
    this.stack.open(tag, attributes)
  }

  private endFormatting({ name }: Tag, implied: boolean): void {
    const { stack } = this
    const waiting =
      stack.interrupted.length > 0 ? stack.interrupted.findLastIndex((element) => element.name === name) : -1
    if (waiting !== -1) return void stack.interrupted.splice(waiting, 1)
    const position = stack.find(name, SPECIAL)
    if (position > 0) return stack.closeAt(position)
    // A block is open inside it, which the adoption agency would move out.
    if (stack.find(name, implied ? MARKER : SCOPE) > 0) giveUp()
  }

  private startForm(tag: Tag, attributes: Attributes): void {
    const { stack } = this
    if (this.form && stack.templates === 0) return
    this.closeParagraph()
    const form = stack.add(tag.name, attributes)
    stack.enter(form, tag)
    if (stack.templates === 0) this.form = form
  }

  private endForm(): void {
    const { stack, form } = this
    const position = stack.find('form', SCOPE)
    if (stack.templates > 0) return this.close(position)
    this.form = null
    if (!form || position === 0) return
    while (['paragraph', 'item', 'option'].includes(stack.tag.kind)) stack.pop()
    if (stack.current !== form) giveUp()
    stack.pop()
  }

  private startTemplate(tag: Tag, attributes: Attributes): void {
    const content = new Document([])
    append(this.stack.add(tag.name, attributes), content)
    this.stack.enter(content, tag)
  }
}
