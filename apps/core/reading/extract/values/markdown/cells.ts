import type { Nodes, PhrasingContent } from 'mdast'
import type { Cell, Row } from './grid.ts'
import type { Reading } from './reading.ts'

type Phrase = PhrasingContent[]

/** In characters. These keep the repeats of merged cells in proportion to the markup. */
const LONGEST_REPEATED = 1000
const REPEATED_PER_CELL = 200

const BREAK: PhrasingContent = { type: 'html', value: '<br>' }
const FLATTENED =
  'A table cell holds a list, a quote, a table or lines of code, which are written as lines of that cell.'

export function joined(phrases: Phrase[], separator = BREAK): Phrase {
  return phrases.length === 1
    ? phrases[0]!
    : phrases.flatMap((phrase, index) => (index > 0 ? [separator, ...phrase] : phrase))
}

/** A cell or a heading is one line of Markdown. */
export function withoutBreaks(phrase: Phrase, replacement: PhrasingContent): Phrase {
  return phrase.map((node) => {
    if (node.type === 'break') return replacement
    return 'children' in node ? { ...node, children: withoutBreaks(node.children, replacement) } : node
  })
}

function linesOf(node: Nodes, warn: Reading['warn']): Phrase[] {
  const linesOfAll = (nodes: Nodes[]): Phrase[] => nodes.flatMap((child) => linesOf(child, warn))
  if (node.type === 'paragraph' || node.type === 'heading') return [withoutBreaks(node.children, BREAK)]
  if (node.type === 'thematicBreak') return []
  if (node.type !== 'code' || node.value.includes('\n')) warn(FLATTENED)
  switch (node.type) {
    case 'code':
      return node.value.split('\n').map((value) => (value.trim() ? [{ type: 'inlineCode', value }] : []))
    case 'list':
      return node.children.map((item, index) => [
        { type: 'text', value: node.start == null ? '- ' : `${node.start + index}. ` },
        ...joined(linesOfAll(item.children)),
      ])
    case 'table':
      return node.children
        .map((row) => row.children.map((cell) => cell.children))
        .filter((cells) => cells.some((cell) => cell.length > 0))
        .map((cells) => joined(cells, { type: 'text', value: ' | ' }))
    default:
      return 'children' in node ? linesOfAll(node.children) : []
  }
}

function lengthOf(phrase: Phrase): number {
  let length = 0
  for (const node of phrase) {
    if ('value' in node) length += node.value.length
    if ('url' in node) length += node.url.length
    if ('alt' in node) length += node.alt?.length ?? 0
    if ('children' in node) length += lengthOf(node.children)
  }
  return length
}

/** Gives a cell's blocks as inline content, which is all that Markdown allows there, for each slot that it covers. */
export function cellWriter(rows: Row[], { warn }: Reading): (cell: Cell | undefined) => Phrase {
  const written = new Map<Cell, { phrase: Phrase; length: number }>()
  let room = rows.reduce((sum, { cells }) => sum + cells.length * REPEATED_PER_CELL, 0)
  return (cell) => {
    if (!cell) return []
    const known = written.get(cell)
    if (!known) {
      const phrase = joined(cell.blocks.flatMap((block) => linesOf(block, warn)))
      const { colspan, rowspan } = cell.element.attribs
      if (colspan || rowspan) written.set(cell, { phrase, length: lengthOf(phrase) })
      return phrase
    }
    if (known.length > Math.min(room, LONGEST_REPEATED)) {
      warn('A merged table cell is too long to repeat, so some rows or columns that it covers are empty.')
      return []
    }
    room -= known.length
    return known.phrase
  }
}
