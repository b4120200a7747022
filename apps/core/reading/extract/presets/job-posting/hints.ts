import { isTag, isText, type AnyNode, type Element } from 'domhandler'
import { visibleText } from '../../../html/text.ts'
import type { Context } from '../outline.ts'

/** Sites whose class names are generated still name their elements for tests. */
const TEST_HOOK = /^data-(?:qa|ui|cy|at|automation.*|test-.*|.*field.*|.*property.*)$/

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
  for (const name in element?.attribs) if (TEST_HOOK.test(name)) hooks += ` ${element.attribs[name]}`
  return hooks ? hints + words(hooks) : hints
}

export function contains(outer: Context, inner: Context): boolean {
  return inner.first >= outer.first && inner.first <= outer.last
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
  let said = ''
  let at = node
  for (let depth = 0; at && depth < 4; depth++) {
    if (!isTag(at)) return ''
    const {
      alt,
      title,
      href,
      class: classes,
      'aria-label': label,
      'data-icon': icon,
      'xlink:href': use,
      name,
    } = at.attribs
    said += ` ${[classes, alt, title, label, icon, name, at.name === 'use' ? (href ?? use) : ''].join(' ')}`
    const inner: Element = at
    if (inner.name === 'title') return words(`${said} ${visibleText(inner)}`)
    at = solidNode(inner.children[0], 'next')
    if (at && inner.name !== 'svg' && solidNode(at.next, 'next')) return ''
  }
  return at ? '' : words(said)
}
