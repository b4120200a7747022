import { decodeHTML, decodeHTMLAttribute } from 'entities'
import { MAX_ATTRIBUTES } from '../limits.ts'
import type { TreeBuilder } from './builder.ts'
import { giveUp } from './give-up.ts'
import { nameAt, spells } from './names.ts'
import { type Attributes, newAttributes, NO_ATTRIBUTES } from './open-elements.ts'
import { rawTextEnd } from './raw-text.ts'
import { MARKING, type Tag } from './tags.ts'

const BANG = 0x21
const QUOTE = 0x22
const APOSTROPHE = 0x27
const SLASH = 0x2f
const LESS_THAN = 0x3c
const EQUALS = 0x3d
const GREATER_THAN = 0x3e
const QUESTION_MARK = 0x3f
const COMMENT_END = /--!?>/g

function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a
}

/** Cuts text without carriage returns or NULs into the tokens of HTML §13.2.5. Gives up where a page is cut short. */
export class Tokenizer {
  private readonly text: string
  private readonly builder: TreeBuilder
  private at = 0
  private selfClosing = false
  /** Known ahead, so that most texts and values need no search for an entity. */
  private nextAmpersand = -1

  constructor(text: string, builder: TreeBuilder) {
    this.text = text
    this.builder = builder
  }

  run(): void {
    const { text } = this
    while (this.at < text.length) {
      const start = this.at
      const end = this.nextMarkup(start)
      if (end > start) {
        const data = text.slice(start, end)
        this.builder.text(this.hasAmpersand(start, end) ? decodeHTML(data) : data)
      }
      if (end === text.length) return
      this.markup(end)
    }
  }

  private nextMarkup(from: number): number {
    const { text } = this
    let at = text.charCodeAt(from) === LESS_THAN ? from : text.indexOf('<', from)
    for (; at !== -1 && at + 1 < text.length; at = text.indexOf('<', at + 1)) {
      const next = text.charCodeAt(at + 1)
      if (isLetter(next) || next === SLASH || next === BANG || next === QUESTION_MARK) return at
    }
    return text.length
  }

  private hasAmpersand(start: number, end: number): boolean {
    if (this.nextAmpersand < start) {
      const found = this.text.indexOf('&', start)
      this.nextAmpersand = found === -1 ? this.text.length : found
    }
    return this.nextAmpersand < end
  }

  /** The next character of a tag. */
  private codeAt(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : giveUp()
  }

  private find(char: string, from: number): number {
    const found = this.text.indexOf(char, from)
    return found === -1 ? giveUp() : found
  }

  private markup(start: number): void {
    const next = this.codeAt(start + 1)
    if (isLetter(next)) {
      const tag = this.name(start + 1, GREATER_THAN)
      const attributes = this.attributes()
      this.builder.stack.tagStart = start
      if (this.builder.startTag(tag, attributes, this.selfClosing)) this.rawText(tag)
    } else if (next === SLASH && isLetter(this.codeAt(start + 2))) {
      this.builder.endTag(this.endTag(start + 2))
    } else if (this.text.startsWith('!--', start + 1)) {
      this.comment(start + 4)
    } else {
      this.declaration(start)
    }
  }

  private endTag(start: number): Tag {
    // Nearly every end tag is the open element's, which saves a look-up of its name.
    const open = this.builder.stack.tag
    const end = start + open.name.length
    if (
      open.kind !== 'svg' &&
      end < this.text.length &&
      this.codeAt(end) === GREATER_THAN &&
      spells(this.text, start, open.name)
    ) {
      this.at = end + 1
      return open
    }
    const tag = this.name(start, GREATER_THAN)
    this.attributes()
    return tag
  }

  private name(start: number, alsoEndsAt: number): Tag {
    let hash = this.codeAt(start)
    let at = start + 1
    for (let code = this.codeAt(at); ; code = this.codeAt(++at)) {
      if (
        code <= GREATER_THAN &&
        (code === GREATER_THAN || code === SLASH || code === alsoEndsAt || isSpace(code))
      )
        break
      hash = (Math.imul(hash, 31) + code) | 0
    }
    this.at = at
    return nameAt(this.text, start, at, hash)
  }

  /** Reads to the end of the tag. */
  private attributes(): Attributes {
    let attributes = NO_ATTRIBUTES
    let count = 0
    let flags = 0
    this.selfClosing = false
    for (let code = this.codeAt(this.at); code !== GREATER_THAN; code = this.codeAt(this.at)) {
      this.selfClosing = code === SLASH
      if (code === SLASH || isSpace(code)) {
        this.at++
        continue
      }
      const { name, flags: own } = this.name(this.at, EQUALS)
      flags |= own
      const value = this.value()
      if (++count > MAX_ATTRIBUTES) giveUp()
      if (count === 1) attributes = newAttributes()
      if (count === 1 || attributes[name] === undefined) attributes[name] = value
    }
    this.at++
    if (!(flags & MARKING)) this.builder.stack.unmarked = attributes
    return attributes
  }

  private value(): string {
    let start = this.at
    while (isSpace(this.codeAt(start))) start++
    if (this.codeAt(start) !== EQUALS) return ''
    do start++
    while (isSpace(this.codeAt(start)))

    const first = this.codeAt(start)
    let end = start
    if (first === QUOTE || first === APOSTROPHE) {
      end = this.find(first === QUOTE ? '"' : "'", ++start)
      this.at = end + 1
    } else {
      while (this.codeAt(end) !== GREATER_THAN && !isSpace(this.codeAt(end))) end++
      this.at = end
    }
    const value = this.text.slice(start, end)
    return this.hasAmpersand(start, end) ? decodeHTMLAttribute(value) : value
  }

  private rawText({ name }: Tag): void {
    const end = rawTextEnd(this.text, this.at, name)
    const data = this.text.slice(this.at, end)
    this.builder.rawText(name === 'title' || name === 'textarea' ? decodeHTML(data) : data)
    this.at = end + name.length + 2
    this.attributes()
  }

  private comment(start: number): void {
    const { text } = this
    if (text.startsWith('>', start) || text.startsWith('->', start)) {
      this.builder.comment('')
      this.at = this.find('>', start) + 1
      return
    }
    COMMENT_END.lastIndex = start
    const end = COMMENT_END.exec(text) ?? giveUp()
    this.at = COMMENT_END.lastIndex
    this.builder.comment(text.slice(start, end.index))
  }

  /** A doctype, CDATA, or what the standard calls a bogus comment. */
  private declaration(start: number): void {
    const { text, builder } = this
    if (text.startsWith('<![CDATA[', start) && builder.takesCdata()) {
      const end = this.find(']]>', start + 9)
      if (end > start + 9) builder.text(text.slice(start + 9, end))
      this.at = end + 3
      return
    }
    this.at = this.find('>', start) + 1
    const source = text.slice(start, this.at)
    if (source === '</>') giveUp()
    if (/^<!doctype/i.test(source)) builder.doctype(source)
    else builder.comment(source.slice(source[1] === '?' ? 1 : 2, -1))
  }
}
