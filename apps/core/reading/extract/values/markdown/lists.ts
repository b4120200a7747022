import type { Element } from 'domhandler'
import type { BlockContent, ListItem } from 'mdast'
import { isNamed } from './elements.ts'

/** The count of one `<ol>`. */
export interface Numbering {
  next: number
  step: 1 | -1
  type: string
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
})

function integer(written = ''): number | null {
  return /^\s*-?\d{1,9}\s*$/.test(written) ? Number(written) : null
}

export function numberingOf({ attribs, children }: Element): Numbering {
  const isReversed = attribs.reversed !== undefined
  const first = isReversed ? children.filter((child) => isNamed(child, 'li')).length : 1
  return { next: integer(attribs.start) ?? first, step: isReversed ? -1 : 1, type: attribs.type ?? '1' }
}

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, worth]) => worth <= number) ?? []
  return value ? letters + roman(number - value) : ''
}

function alphabetic(number: number): string {
  return number > 0
    ? alphabetic(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26))
    : ''
}

/** An item's number, or its label as text where Markdown cannot count that way. */
export function nextMarker(item: Element, numbering: Numbering): number | string {
  const number = integer(item.attribs.value) ?? numbering.next
  numbering.next = number + numbering.step
  const { type } = numbering
  if (number < 0 || number > 999_999_999) return `${number}.`
  if (!/^[ai]$/i.test(type) || number === 0 || number >= 4000) return number
  const label = /a/i.test(type) ? alphabetic(number) : roman(number)
  return `${/[AI]/.test(type) ? label.toUpperCase() : label}.`
}

function addLabel(blocks: BlockContent[], label: string): void {
  const [first] = blocks
  if (first?.type === 'paragraph') first.children.unshift({ type: 'text', value: `${label} ` })
  else blocks.unshift({ type: 'paragraph', children: [{ type: 'text', value: label }] })
}

/** Renderers count up from a list's first number, so an item that breaks the count starts a new list. */
export function addItem(
  blocks: BlockContent[],
  children: BlockContent[],
  marker: number | string | null,
): void {
  if (children.length === 0) return
  if (typeof marker === 'string') addLabel(children, marker)
  const number = typeof marker === 'number' ? marker : null
  const item: ListItem = { type: 'listItem', children }
  const last = blocks.at(-1)
  const continues =
    last?.type === 'list' && number === (last.start == null ? null : last.start + last.children.length)
  if (continues) last.children.push(item)
  else blocks.push({ type: 'list', ordered: number !== null, start: number, children: [item] })
}

/** A list written directly inside another belongs to the item before it. */
export function addSublist(blocks: BlockContent[], children: BlockContent[]): void {
  const last = blocks.at(-1)
  const target = (last?.type === 'list' && last.children.at(-1)?.children) || blocks
  for (const child of children) target.push(child)
}
