import { isTag, isText, type AnyNode, type Element } from 'domhandler'
import { visibleText } from '../../../html/text.ts'
import type { Context } from '../outline.ts'

/** Sites whose class names are generated still name their elements for tests. */
const TEST_HOOK = /^data-(?:qa|ui|cy|at|automation.*|test-.*|.*field.*|.*property.*)$/

const ICON_ATTRIBUTES = ['class', 'alt', 'title', 'aria-label', 'data-icon', 'name']

function words(text: string): string {
  return text
    .slice(0, 300)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-zA-Z]+/g, ' ')
    .toLowerCase()
}

/** The outline's hints, with those of more test hooks. */
export function hintsOf({ hints, element }: Context): string {
  let hooks = ''
  for (const name in element?.attribs)
    if (name.startsWith('data-') && TEST_HOOK.test(name)) hooks += ` ${element.attribs[name]}`
  return hooks ? hints + words(hooks) : hints
}

/** The context and those around it, the nearest first. */
export function around(context: Context, levels: number): Context[] {
  const found: Context[] = []
  for (let at: Context | null = context; at?.element && found.length < levels; at = at.outer) found.push(at)
  return found
}

/** The nearest node in that direction that is an element or has text, from `start` on. */
export function solidNode(start: AnyNode | null | undefined, direction: 'prev' | 'next'): AnyNode | null {
  let node = start ?? null
  while (node && !isTag(node) && !(isText(node) && node.data.trim())) node = node[direction]
  return node
}

/** What an icon is called, in its classes and for screen readers. Empty if the node is no icon. */
export function iconWords(node: AnyNode | null): string {
  const path: Element[] = []
  let at = node
  for (let depth = 0; at && depth < 4; depth++) {
    if (!isTag(at)) return ''
    const inner: Element = at
    path.push(inner)
    at = inner.name === 'title' ? null : solidNode(inner.children[0], 'next')
    if (at && inner.name !== 'svg' && solidNode(at.next, 'next')) return ''
  }
  if (at) return ''
  const said = path.flatMap((part) => [
    ...ICON_ATTRIBUTES.map((name) => part.attribs[name]),
    part.name === 'use'
      ? (part.attribs.href ?? part.attribs['xlink:href'])
      : part.name === 'title' && visibleText(part),
  ])
  return words(said.filter(Boolean).join(' '))
}
