import { giveUp } from './give-up.ts'
import { type Attributes, NO_ATTRIBUTES, type OpenElements } from './open-elements.ts'
import { MARKER, TABLE_FRAME, TABLE_SCOPE, type Tag, tagNamed } from './tags.ts'

const SECTIONS = new Set(['tbody', 'thead', 'tfoot'])
/** The parent that a part gets if it has none. The other parts stand in the table itself. */
const IMPLIED_PARENTS = new Map([
  ['td', 'tr'],
  ['th', 'tr'],
  ['tr', 'tbody'],
  ['col', 'colgroup'],
])

function isInTable(stack: OpenElements): boolean {
  if (stack.find('table', TABLE_SCOPE) > 0) return true
  // A template may hold bare rows or cells.
  return stack.templates > 0 ? giveUp() : false
}

function closeCell(stack: OpenElements): void {
  if (stack.tag.flags & TABLE_FRAME) return
  const cell = stack.findBy((tag) => (tag.flags & MARKER) !== 0, 0)
  if (stack.tags[cell]!.kind !== 'tablePart') giveUp()
  stack.closeAt(cell)
}

function makeRoomFor(stack: OpenElements, name: string): void {
  const parent = IMPLIED_PARENTS.get(name) ?? 'table'
  const fits = (open: Tag): boolean => (parent === 'tbody' ? SECTIONS.has(open.name) : open.name === parent)
  const position = stack.findBy(fits, TABLE_SCOPE)
  if (position > 0) {
    while (stack.tags.length - 1 > position) stack.pop()
    return
  }
  makeRoomFor(stack, parent)
  stack.open(tagNamed(parent), NO_ATTRIBUTES)
}

/** Opens a row, a cell or another part with the parents that it implies. Outside a table it is ignored. */
export function startTablePart(stack: OpenElements, tag: Tag, attributes: Attributes): void {
  if (!isInTable(stack)) return
  closeCell(stack)
  makeRoomFor(stack, tag.name)
  if (tag.name === 'col') stack.add(tag.name, attributes)
  else stack.open(tag, attributes)
}

export function endTablePart(stack: OpenElements, { name }: Tag): void {
  if (!isInTable(stack)) return
  const position = stack.find(name, TABLE_SCOPE)
  if (position === 0) {
    // In these two places a stray end tag closes the open part.
    if (stack.tag.name === 'colgroup' || (stack.tag.name === 'tr' && SECTIONS.has(name))) giveUp()
    return
  }
  closeCell(stack)
  while (stack.tags.length > position) stack.pop()
}
