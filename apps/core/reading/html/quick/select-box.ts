import { giveUp } from './give-up.ts'
import type { Attributes, OpenElements } from './open-elements.ts'
import type { Tag } from './tags.ts'

/** Other tags than these are dropped inside a `<select>`. */
const DROPPED = new Set(['inline', 'formatting', 'block', 'paragraph', 'heading', 'item'])

function closeIfOpen(stack: OpenElements, name: string): void {
  if (stack.tag.name === name) stack.pop()
}

export function startTagInSelect(stack: OpenElements, tag: Tag, attributes: Attributes): void {
  if (DROPPED.has(tag.kind)) return
  if (tag.kind !== 'option') giveUp()
  closeIfOpen(stack, 'option')
  if (tag.name === 'optgroup') closeIfOpen(stack, 'optgroup')
  stack.open(tag, attributes)
}

export function endTagInSelect(stack: OpenElements, { name, kind }: Tag): void {
  if (DROPPED.has(kind)) return
  if (kind !== 'option' && kind !== 'select') giveUp()
  const position = stack.findBy((open) => open.name === name || open.kind === 'select', 0)
  if (stack.tags[position]!.name === name) stack.closeAt(position)
}
