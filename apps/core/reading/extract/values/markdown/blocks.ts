import { isTag, type Document, type Element } from 'domhandler'
import type { BlockContent, Heading } from 'mdast'
import { isHidden } from '../../../html/text.ts'
import { walk } from '../../walk.ts'
import { isCodeBlock, isGutterCell, readCode } from './code.ts'
import { Draft } from './draft.ts'
import { BLOCKS, names } from './elements.ts'
import type { Row } from './grid.ts'
import { fallbackImages } from './images.ts'
import {
  addCheckbox,
  addEmbedded,
  addFormula,
  addImage,
  enterInline,
  iconLabel,
  type Ending,
} from './inline.ts'
import { addItem, addSublist, nextMarker, numberingOf, type Numbering } from './lists.ts'
import { formulaOf, isCopyOfFormula } from './math.ts'
import type { Reading } from './reading.ts'
import { isPermalink } from './styles.ts'
import { tableBlocks } from './tables.ts'

/** The writer recurses, and indents each line once for each level. */
const DEEPEST = 24
const LISTS = names('ul ol menu dir')
const ROW_GROUPS = names('thead tbody tfoot')

/** What encloses the element in hand. */
interface Place {
  depth: number
  numbering: Numbering | null
  rows: Row[] | null
  isInCell: boolean
}

class BlockReader {
  readonly draft = new Draft()
  private place: Place = { depth: 0, numbering: null, rows: null, isInCell: false }
  private readonly endings: Ending[] = []
  private readonly root: Element | Document
  private readonly reading: Reading

  constructor(root: Element | Document, reading: Reading) {
    this.root = root
    this.reading = reading
  }

  enter(element: Element): boolean {
    if (!this.readsInside(element)) return false
    const isBlock = BLOCKS.has(element.name)
    if (isBlock) this.draft.setApart()
    this.endings.push(
      isBlock ? this.enterBlock(element) : null,
      enterInline(element, this.draft, this.reading),
    )
    return true
  }

  leave(element: Element): void {
    this.endings.pop()?.()
    this.endings.pop()?.()
    if (BLOCKS.has(element.name)) this.draft.setApart()
  }

  /** False for an element that is left out, or that is read here as a whole. */
  private readsInside(element: Element): boolean {
    const { draft, reading } = this
    const { name, attribs } = element
    const isRoot = element === this.root
    if (!isRoot && reading.isOmitted(element)) {
      if (BLOCKS.has(name)) draft.setApart()
      return false
    }
    const formula = formulaOf(element)
    if (formula && (name === 'script' || !isHidden(element))) {
      addFormula(formula, draft)
      return false
    }
    if (name === 'noscript') {
      for (const image of fallbackImages(element, reading)) addImage(image, draft, reading)
      return false
    }
    if (addEmbedded(element, draft, reading) || (!isRoot && this.leavesOut(element))) return false
    // In a cell an icon is often the whole value. Elsewhere it is mostly a button's.
    const label = this.place.isInCell && name !== 'img' ? iconLabel(element) : ''
    if (label) draft.addText(` ${label} `)
    else if (name === 'br') draft.addBreak()
    else if (name === 'hr') draft.addBlock({ type: 'thematicBreak' })
    else if (name === 'img') addImage(element, draft, reading)
    // Outside lists and tables, a checkbox is mostly the switch of a menu.
    else if (name === 'input' && attribs.type?.toLowerCase() === 'checkbox' && this.place.depth > 0)
      addCheckbox(element, draft)
    else if (isCodeBlock(element)) {
      const code = readCode(element, reading)
      if (code) draft.addBlock(code)
      else draft.setApart()
    } else return true
    return false
  }

  private leavesOut(element: Element): boolean {
    if (element.name !== 'td' && element.name !== 'th')
      return isHidden(element) || isPermalink(element) || isCopyOfFormula(element)
    const { rows } = this.place
    // An invisible cell keeps its place, or those after it would move to the wrong columns.
    if (/visibility\s*:\s*hidden/i.test(element.attribs.style ?? ''))
      rows?.at(-1)?.cells.push({ element, blocks: [] })
    // Under a header, line numbers are data.
    return isHidden(element) || (rows?.[0]?.cells[0]?.element.name !== 'th' && isGutterCell(element))
  }

  private enterBlock(element: Element): Ending {
    const { draft, place } = this
    const { name, parent } = element
    const isRoot = element === this.root
    if (/^h[1-6]$/.test(name)) return this.enterHeading(Number(name[1]) as Heading['depth'])
    if (LISTS.has(name)) {
      const numbering = name === 'ol' ? numberingOf(element) : null
      if (!isRoot && parent && isTag(parent) && LISTS.has(parent.name))
        return this.enterContainer({ numbering }, (blocks) => addSublist(draft.blocks, blocks))
      this.place = { ...place, numbering }
      return () => (this.place = place)
    }
    // A lone item, row or cell is wanted for its contents.
    if (name === 'li' && !isRoot) return this.enterItem(element)
    if (name === 'blockquote')
      return this.enterContainer({}, (children) => {
        if (children.length > 0) draft.addBlock({ type: 'blockquote', children })
      })
    if (name === 'table' || (isRoot && ROW_GROUPS.has(name))) {
      const rows: Row[] = []
      return this.enterContainer({ rows }, (captions) => {
        for (const block of [...captions, ...tableBlocks(element, rows, this.reading)]) draft.addBlock(block)
      })
    }
    if (name === 'tr') place.rows?.push({ element, cells: [] })
    const row = place.rows?.at(-1)
    return (name === 'td' || name === 'th') && row ? this.enterCell(element, row) : null
  }

  private enterHeading(depth: Heading['depth']): Ending {
    const { draft } = this
    const outer = draft.heading
    draft.endParagraph()
    draft.heading = depth
    return () => {
      draft.endParagraph()
      draft.heading = outer
    }
  }

  private enterItem(item: Element): Ending {
    const { draft, place } = this
    const marker = place.numbering && nextMarker(item, place.numbering)
    return this.enterContainer({}, (blocks) => addItem(draft.blocks, blocks, marker))
  }

  private enterCell(element: Element, row: Row): Ending {
    const { draft, place } = this
    const close = draft.openContainer()
    this.place = { ...place, rows: null, isInCell: true }
    return () => {
      row.cells.push({ element, blocks: close() })
      this.place = place
    }
  }

  private enterContainer(inner: Partial<Place>, add: (blocks: BlockContent[]) => void): Ending {
    const { place } = this
    if (place.depth >= DEEPEST) {
      this.reading.warn('Lists, quotes or tables are nested too deeply, so the inner ones are paragraphs.')
      return null
    }
    const close = this.draft.openContainer()
    this.place = { ...place, depth: place.depth + 1, numbering: null, rows: null, ...inner }
    return () => {
      this.place = place
      add(close())
    }
  }
}

/** The Markdown tree of what is under `root`. The root itself is read even if it is hidden. */
export function readBlocks(root: Element | Document, reading: Reading): BlockContent[] {
  const reader = new BlockReader(root, reading)
  if (!isTag(root) || reader.enter(root)) {
    walk(root, {
      enter: (element) => reader.enter(element),
      leave: (element) => reader.leave(element),
      text: (data) => reader.draft.addText(data),
    })
    if (isTag(root)) reader.leave(root)
  }
  reader.draft.endParagraph()
  return reader.draft.blocks
}
