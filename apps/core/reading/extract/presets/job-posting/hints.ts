import { isTag, type AnyNode, type Element } from 'domhandler'
import { neighbour, solidNode } from '../../../html/elements.ts'
import { visibleText } from '../../../html/text.ts'
import { wordsInNames, type Context } from '../outline.ts'

/** Sites whose class names are generated still name their elements for tests. */
const TEST_HOOK = /^data-(?:qa|ui|cy|at|automation.*|test-.*|.*field.*|.*property.*)$/

const ICON_ATTRIBUTES = ['class', 'alt', 'title', 'aria-label', 'data-icon', 'name']

function words(text: string): string {
  return wordsInNames(text.slice(0, 300))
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

/** What an icon is called, in its classes and for screen readers. Empty if the node is no icon. */
export function iconWords(node: AnyNode | null): string {
  const path: Element[] = []
  let at = node
  for (let depth = 0; at && depth < 4; depth++) {
    if (!isTag(at)) return ''
    const inner: Element = at
    path.push(inner)
    at = inner.name === 'title' ? null : solidNode(inner.children[0], 'next')
    if (at && inner.name !== 'svg' && neighbour(at, 'next')) return ''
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
