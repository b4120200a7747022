import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import { descendants } from '../html/elements.ts'
import { foldSpaces, visibleText, ownText } from '../html/text.ts'
import { type FormPage, lineage } from './forms.ts'

/** An option of a select, a radio button or a checkbox. */
export interface Choice {
  element: Element
  value: string
  label: string
}

const INPUT_TYPES = new Set(
  `hidden text search tel url email password date month week time datetime-local number range color checkbox radio
   file submit image reset button`.split(/\s+/),
)
const FLOAT = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i
const DAY = String.raw`\d{4,}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?`
/** A browser empties a value of another shape. */
const VALUE_SHAPES: Record<string, RegExp> = {
  number: FLOAT,
  date: new RegExp(`^${DAY}$`),
  time: new RegExp(`^${TIME}$`),
  'datetime-local': new RegExp(`^${DAY}[T ]${TIME}$`),
  month: /^\d{4,}-(?:0[1-9]|1[0-2])$/,
  week: /^\d{4,}-W\d\d$/,
}

/** An input's or button's type as a browser reads it, or else the element's name. */
export function typeOf({ name, attribs }: Element): string {
  const type = attribs.type?.toLowerCase() ?? ''
  if (name === 'input') return INPUT_TYPES.has(type) ? type : 'text'
  if (name === 'button') return type === 'reset' || type === 'button' ? type : 'submit'
  return name
}

export function isSubmitButton(element: Element): boolean {
  return ['submit', 'image'].includes(typeOf(element))
}

export function isButton(element: Element): boolean {
  return isSubmitButton(element) || ['reset', 'button'].includes(typeOf(element))
}

export function isTickable(element: Element): boolean {
  return ['checkbox', 'radio'].includes(typeOf(element))
}

export function isDisabled(control: Element): boolean {
  return lineage(control).some((element, index, line) => {
    if (element.attribs.disabled === undefined) return false
    if (index === 0 || element.name === 'optgroup') return true
    const legend = element.children.find((child) => isTag(child) && child.name === 'legend')
    return element.name === 'fieldset' && line[index - 1] !== legend
  })
}

function textBeside(control: Element, side: 'prev' | 'next'): string {
  for (let node: AnyNode | null = control[side]; node; node = node[side]) {
    if (isTag(node) && !/^(?:label|span|b|strong|font|i|em)$/.test(node.name)) break
    const text = isText(node) ? foldSpaces(node.data) : isTag(node) ? visibleText(node) : ''
    if (text) return text
  }
  return ''
}

function textOfCellBefore(control: Element): string {
  let node =
    control.parent && isTag(control.parent) && control.parent.name === 'td' ? control.parent.prev : null
  while (node && !isTag(node)) node = node.prev
  return node && isTag(node) && !descendants(node).some(({ attribs }) => attribs.name)
    ? visibleText(node)
    : ''
}

/** The words that a person sees on a link or a button. */
export function captionOf(element: Element): string {
  const { value, alt, title } = element.attribs
  const shown = element.name === 'input' ? (alt ?? value) : visibleText(element)
  const pictured = descendants(element).find(({ attribs }) => attribs.alt)?.attribs.alt
  return foldSpaces(shown || element.attribs['aria-label'] || title || pictured || '')
}

/** The words that a person sees beside a control. Old pages have no `<label>`, only text next to it. */
export function labelOf(page: FormPage, control: Element): string {
  const ownOptions = control.name === 'input' ? '' : visibleText(control)
  const label = page.labels.get(control)
  const labelled = label && visibleText(label).replace(ownOptions, '')
  const { placeholder, title, 'aria-label': spoken } = control.attribs
  const beside = (): string =>
    isTickable(control)
      ? textBeside(control, 'next')
      : textBeside(control, 'prev') || textOfCellBefore(control)
  return foldSpaces(labelled || spoken || beside() || placeholder || title || '').replace(
    / ?[:*： ]{1,4}$/,
    '',
  )
}

function optionOf(element: Element): Choice {
  const text = ownText(element)
    .replace(/[\t\n\f\r ]+/g, ' ')
    .replace(/^ | $/g, '')
  return { element, value: element.attribs.value ?? text, label: foldSpaces(element.attribs.label || text) }
}

export function optionsOf(select: Element): Choice[] {
  return descendants(select)
    .filter(({ name }) => name === 'option')
    .map(optionOf)
}

export function isOptionDisabled({ element }: Choice): boolean {
  return lineage(element).some(
    ({ name, attribs }) => name.startsWith('opt') && attribs.disabled !== undefined,
  )
}

/** What a person could choose in a control. */
export function choicesOf(page: FormPage, control: Element): Choice[] {
  if (control.name === 'select') return optionsOf(control).filter((option) => !isOptionDisabled(option))
  if (!isTickable(control)) return []
  return [{ element: control, value: control.attribs.value ?? 'on', label: labelOf(page, control) }]
}

export function selectedValues(select: Element): string[] {
  const { multiple, size } = select.attribs
  const options = optionsOf(select)
  let selected = options.filter(({ element }) => element.attribs.selected !== undefined)
  if (multiple === undefined) {
    const isListBox = parseInt(size ?? '') > 1
    const first = isListBox ? [] : options.filter((option) => !isOptionDisabled(option)).slice(0, 1)
    selected = selected.length > 0 ? selected.slice(-1) : first
  }
  return selected.filter((option) => !isOptionDisabled(option)).map(({ value }) => value)
}

function rangeValue({ attribs }: Element): string {
  const number = (text: string | undefined, fallback: number): number =>
    FLOAT.test(text ?? '') ? Number(text) : fallback
  const min = number(attribs.min, 0)
  const max = Math.max(min, number(attribs.max, 100))
  const value = Math.min(max, Math.max(min, number(attribs.value, (min + max) / 2)))
  if (attribs.step?.toLowerCase() === 'any') return String(value)
  const step = number(attribs.step, 1) > 0 ? number(attribs.step, 1) : 1
  const base = number(attribs.min, number(attribs.value, 0))
  const stepped = base + Math.round((value - base) / step) * step
  return String(Number((stepped > max ? stepped - step : stepped).toPrecision(15)))
}

/** What a field that is typed in, or a hidden one, holds when the page has loaded. */
export function initialValue(control: Element): string {
  const type = typeOf(control)
  const value = control.attribs.value ?? ''
  if (type === 'textarea') return ownText(control)
  if (type === 'hidden') return value
  if (type === 'range') return rangeValue(control)
  if (type === 'color') return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : '#000000'
  if (VALUE_SHAPES[type]?.test(value) === false) return ''
  if (type === 'datetime-local') return value.replace(' ', 'T').replace(/(T\d\d:\d\d):00$/, '$1')
  const line = value.replace(/[\r\n]/g, '')
  return type === 'url' || type === 'email' ? line.trim() : line
}
