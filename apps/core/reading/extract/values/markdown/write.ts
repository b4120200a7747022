import { createRequire } from 'node:module'
import type { BlockContent, InlineCode, List, ListItem, Root, Table, TableCell, Text } from 'mdast'
import type * as Strikethrough from 'mdast-util-gfm-strikethrough'
import type * as Tables from 'mdast-util-gfm-table'
import type * as Writer from 'mdast-util-to-markdown'
import { once } from '../../once.ts'

/** Text that has none of this needs no escapes, and is spared the writer's many searches for them. */
const MAY_NEED_ESCAPES = /[!#&*<[\\\]_`|~]|^[-+=>(:]|^\d+[.)]/
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g
const ADDRESS_START = /(?<=https?):(?=\/\/)|(?<=www)\./gi
/** In place of the writer's own rule, which also escapes AT&T and every query string. */
const CHARACTER_REFERENCE: Writer.Unsafe = { character: '&', after: String.raw`#?\w{1,32};` }

/** No blank line between items, nor before a sublist that can interrupt a paragraph. */
const joinTightly: Writer.Join = (left, right, parent) => {
  if (parent.type === 'list') return 0
  const isSublist = parent.type === 'listItem' && left.type === 'paragraph' && right.type === 'list'
  return isSublist && (right.start ?? 1) === 1 && right.children[0]?.children[0]?.type !== 'list' ? 0 : 1
}

/** GFM makes a link of a bare address, and takes into it any backslash or markup up to the next space. */
function guardAddresses(text: string, next: string): string {
  if (!/:\/\/|www\./i.test(text)) return text
  return text.replace(/\S+/g, (word, offset: number) => {
    const touchesMarkup = offset + word.length === text.length && /[^\s<]/.test(next)
    return touchesMarkup || word.includes('\\') ? word.replace(ADDRESS_START, '\\$&') : word
  })
}

/** Most cells of a large table are plain text, which can be written as it is. */
function plainText({ children: [first, second] }: TableCell): string | null {
  return first?.type === 'text' && !second && !MAY_NEED_ESCAPES.test(first.value) ? first.value : null
}

function handlersOver(
  defaults: typeof Writer.defaultHandlers,
  gfm: Partial<Writer.Handlers>,
): Partial<Writer.Handlers> {
  const inlineCode: Writer.Handle = (node: InlineCode, parent, state, info) => {
    const { value } = node
    // Parsers disagree on a backslash before a pipe in a cell's code, so that is written as text.
    if (value.includes('\\|') && state.stack.includes('tableCell'))
      return value.replace(ASCII_PUNCTUATION, '\\$&')
    return /^ |[`|]/.test(value) ? gfm.inlineCode!(node, parent, state, info) : `\`${value}\``
  }
  return {
    root(node: Root, parent, state, info) {
      state.unsafe = [...state.unsafe.filter(({ character }) => character !== '&'), CHARACTER_REFERENCE]
      return defaults.root(node, parent, state, info)
    },
    text(node: Text, parent, state, info) {
      const text = MAY_NEED_ESCAPES.test(node.value) ? defaults.text(node, parent, state, info) : node.value
      return state.stack.includes('label') ? text : guardAddresses(text, info.after)
    },
    inlineCode: Object.assign(inlineCode, { peek: () => '`' }),
    // The writer's own search for an item's number makes a long list take quadratic time.
    listItem(node: ListItem, parent, state, info) {
      const list = parent as List
      const start = (list.start ?? 1) + (state.indexStack.at(-1) ?? 0)
      return defaults.listItem(node, { ...list, start, children: [node] }, state, info)
    },
    break: () => '  \n',
    // The writer's own delimiter row has single dashes, which older parsers do not accept.
    table(node: Table, _, state, info) {
      const rows = node.children.map((row) =>
        row.children.map((cell) => plainText(cell) ?? state.handle(cell, row, state, info)),
      )
      rows.splice(
        1,
        0,
        rows[0]!.map(() => '---'),
      )
      return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
    },
  }
}

/** Loaded on first use, since most jobs have no Markdown field. */
const writer = once((): ((root: Root) => string) => {
  const load = createRequire(import.meta.url)
  const { toMarkdown, defaultHandlers } = load('mdast-util-to-markdown') as typeof Writer
  const tables = (load('mdast-util-gfm-table') as typeof Tables).gfmTableToMarkdown({
    tableCellPadding: true,
  })
  const struck = (load('mdast-util-gfm-strikethrough') as typeof Strikethrough).gfmStrikethroughToMarkdown()
  const options: Writer.Options = {
    bullet: '-',
    resourceLink: true,
    extensions: [tables, struck],
    join: [joinTightly],
    handlers: handlersOver(defaultHandlers, tables.handlers ?? {}),
  }
  return (root) => toMarkdown(root, options)
})

export function writeMarkdown(children: BlockContent[]): string {
  return writer()({ type: 'root', children }).trimEnd()
}
