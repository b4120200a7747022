import { isTag, isText, type Element } from 'domhandler'
import type { Code } from 'mdast'
import { neighbour } from '../../../html/elements.ts'
import { isHidden } from '../../../html/text.ts'
import { walk } from '../../walk.ts'
import { BLOCKS, isNamed, names, soleText } from './elements.ts'
import type { Reading } from './reading.ts'

const PREFORMATTED = names('pre listing xmp plaintext')
const GUTTER_CLASS = /(?:^|[\s_-])(?:line-?(?:nos?|num(?:ber)?s?)|gutter|lnt?|lntd|blob-num)(?:$|[\s_-])/i
const LANGUAGE_CLASS =
  /(?:^|\s)(?:(?:language|lang|highlight(?:-source)?|src)-|brush:\s*|sourceCode\s+)([\w+#.-]+)/
const WRAPPER_CLASS = /highlight|code|source/i
/** Enough to leave a table that holds the line numbers beside the code. */
const WRAPPER_LEVELS = 7
const NO_LANGUAGE = names('default none nohighlight plain plaintext text undefined')

export function isCodeBlock({ name, attribs, parent, children }: Element): boolean {
  if (name !== 'code') return PREFORMATTED.has(name)
  if (isNamed(parent, 'pre')) return true
  return (
    /white-space\s*:\s*pre/.test(attribs.style ?? '') &&
    children.some((child) => isText(child) && child.data.trim().includes('\n'))
  )
}

/** Line numbers, in a highlighter's element for them. */
function isGutter(element: Element): boolean {
  // On the code itself, such a class asks a script to add the numbers.
  if (element.name === 'code' || !GUTTER_CLASS.test(element.attribs.class ?? '')) return false
  const hasOnlyNumbers = (parent: Element, levels: number): boolean =>
    levels > 0 &&
    parent.children.every((child) =>
      isTag(child) ? hasOnlyNumbers(child, levels - 1) : !isText(child) || !/[^\d\s.:]/.test(child.data),
    )
  return hasOnlyNumbers(element, 5)
}

/** The cell with the line numbers, before the cell with the code. */
export function isGutterCell(cell: Element): boolean {
  const next = cell.attribs.class ? neighbour(cell, 'next') : null
  return isNamed(next, 'td') && /(?:^|[\s_-])(?:code|lntd)/.test(next.attribs.class ?? '') && isGutter(cell)
}

/** A wrapper's classes are read again for each block in it, so only their start counts. */
const classesOf = ({ attribs }: Element): string => attribs.class?.slice(0, 500) ?? ''

/** Highlighters name the language on the code, on its `<pre>`, or on a wrapper a few levels up. */
function languageOf(block: Element): string | null {
  const holders = [block.children.find((child) => isNamed(child, 'code')), block]
  let wrapper = block.parent
  for (let level = 0; level < WRAPPER_LEVELS && wrapper && isTag(wrapper); level++) {
    // On other elements, such a class may name the language of the page's prose.
    const classes = classesOf(wrapper)
    if (
      wrapper.name === 'pre' ||
      WRAPPER_CLASS.test(classes) ||
      (level === 0 && classes.includes('language-'))
    )
      holders.push(wrapper)
    wrapper = wrapper.parent
  }
  for (const holder of holders) {
    if (!holder) continue
    const { 'data-lang': short, 'data-language': long } = holder.attribs
    const language = (LANGUAGE_CLASS.exec(classesOf(holder))?.[1] ?? short ?? long)
      ?.slice(0, 31)
      .toLowerCase()
    if (language && /^[\w+#.-]{1,30}$/.test(language)) return NO_LANGUAGE.has(language) ? null : language
  }
  return null
}

/** Code has no raised text, so a power is written with `^`, and it must be clear where it ends. */
function needsBrackets(sup: Element): boolean {
  return !/^\w+$/.test(soleText(sup)) || (sup.next !== null && isText(sup.next) && /^\w/.test(sup.next.data))
}

/** Null for a block with no text. */
export function readCode(block: Element, { isOmitted }: Reading): Code | null {
  const parts: string[] = []
  // Some highlighters make a block of each line, with or without a newline after it.
  let endsLine = false
  const add = (text: string): void => {
    if (endsLine && !text.startsWith('\n') && parts.at(-1)?.endsWith('\n') === false) parts.push('\n')
    endsLine = false
    if (text) parts.push(text)
  }
  const setApart = ({ name }: Element): void => {
    if (BLOCKS.has(name)) endsLine = true
  }
  walk(block, {
    enter(element) {
      const { name } = element
      if (name === 'button' || isHidden(element) || isOmitted(element) || isGutter(element)) return false
      setApart(element)
      if (name === 'br') {
        if (endsLine) add('')
        add('\n')
      }
      if (name === 'sup') add(needsBrackets(element) ? '^(' : '^')
      return true
    },
    leave(element) {
      if (element.name === 'sup' && needsBrackets(element)) add(')')
      setApart(element)
    },
    text: add,
  })
  const text = parts.join('').replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ').trimEnd()
  const value = text.slice(text.lastIndexOf('\n', text.search(/\S/)) + 1)
  return value ? { type: 'code', lang: languageOf(block), value } : null
}
