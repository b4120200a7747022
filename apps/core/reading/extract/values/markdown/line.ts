import type { Element } from 'domhandler'
import type { PhrasingContent } from 'mdast'

/** Something that wraps text. Marks are compared by identity, so two bold elements in a row become one. */
export type Mark =
  | { type: 'strong' | 'emphasis' | 'delete' | 'sup' | 'sub' }
  | { type: 'link'; url: string; timesWritten: number }

export interface Style {
  /** From the outermost to the innermost. */
  marks: readonly Mark[]
  /** The outermost element that makes the text code. */
  code: Element | null
  /** A newline in the text is a line break. */
  keepsLines: boolean
}

interface OpenMark {
  mark: Mark
  children: PhrasingContent[]
  endTag?: string
}

const TAGS = { strong: 'strong', emphasis: 'em', delete: 'del', sup: 'sup', sub: 'sub' }
/** A link around blocks is written in each of them, until its address has been given this often. */
const MOST_LINK_PARTS = 10
/**
 * Wherever two delimiters of emphasis meet, the writer may try others and read the whole paragraph again. After this
 * many meetings, emphasis beside or inside another is written as HTML.
 */
const MOST_MEETINGS = 8
/** The writer puts all that an emphasis holds on the call stack, so later emphasis in a paragraph is HTML too. */
const MOST_PIECES = 20_000

const isEmphasis = ({ type }: Mark): boolean => type === 'strong' || type === 'emphasis' || type === 'delete'

/**
 * The inline content of one paragraph. Marks are opened only when content arrives, and a space or a break waits
 * until then too. So no mark is empty, and none starts or ends with white space.
 */
export class Line {
  /** The last few characters of text. */
  tail = ''
  gap: '' | 'space' | 'break' = ''
  private readonly content: PhrasingContent[] = []
  private readonly open: OpenMark[] = []
  private lastCode: Element | null = null
  private meetings = 0
  private pieces = 0

  get isEmpty(): boolean {
    return this.content.length === 0
  }

  space(): void {
    this.gap ||= 'space'
  }

  addText(value: string, { marks, code }: Style): void {
    const type = code ? 'inlineCode' : 'text'
    append(this.placeFor(marks, code), type, value)
    this.tail = value.length < 24 ? this.tail.slice(-24) + value : value.slice(-24)
  }

  addNode(node: PhrasingContent, { marks }: Style): void {
    this.placeFor(marks, null).push(node)
    this.tail = ''
  }

  finish(): PhrasingContent[] {
    this.closeTo(0)
    // A copy has no spare capacity, which is most of the memory of a short paragraph.
    return this.content.slice()
  }

  private get children(): PhrasingContent[] {
    return this.open.at(-1)?.children ?? this.content
  }

  private placeFor(marks: readonly Mark[], code: Element | null): PhrasingContent[] {
    const { open, gap } = this
    let shared = 0
    while (shared < open.length && open[shared]?.mark === marks[shared]) shared++
    if (++this.pieces === MOST_PIECES) shared = 0
    // Each line has its own emphasis, so that it can be read alone.
    if (gap === 'break') while (shared > 0 && isEmphasis(marks[shared - 1]!)) shared--
    const staysInCode = code !== null && code === this.lastCode && shared === open.length
    const closing =
      shared < open.length ? open.slice(shared).filter(({ mark }) => isEmphasis(mark)).length : 0
    const opening = shared < marks.length ? marks.slice(shared).filter(isEmphasis).length : 0
    const touchesEmphasis = !gap && closing > 0 && opening > 0
    if (touchesEmphasis || closing > 1 || opening > 1) this.meetings++
    this.closeTo(shared)
    if (gap && !this.isEmpty) {
      if (gap === 'break') this.children.push({ type: 'break' })
      else append(this.children, staysInCode && shared === marks.length ? 'inlineCode' : 'text', ' ')
      this.tail += ' '
    }
    while (open.length < marks.length) this.openMark(marks[open.length]!, touchesEmphasis)
    this.gap = ''
    this.lastCode = code
    return this.children
  }

  private openMark(mark: Mark, touchesEmphasis: boolean): void {
    const outer = this.children
    const children: PhrasingContent[] = []
    if (mark.type === 'link') {
      const isWritten = mark.timesWritten++ < MOST_LINK_PARTS
      if (isWritten) outer.push({ type: 'link', url: mark.url, children })
      this.open.push({ mark, children: isWritten ? children : outer })
      return
    }
    const meets = touchesEmphasis || this.open.some((other) => isEmphasis(other.mark))
    const isCostly = (meets && this.meetings > MOST_MEETINGS) || this.pieces >= MOST_PIECES
    if (mark.type === 'sup' || mark.type === 'sub' || isCostly) {
      outer.push({ type: 'html', value: `<${TAGS[mark.type]}>` })
      this.open.push({ mark, children: outer, endTag: `</${TAGS[mark.type]}>` })
    } else {
      outer.push({ type: mark.type, children })
      this.open.push({ mark, children })
    }
  }

  private closeTo(depth: number): void {
    while (this.open.length > depth) {
      const { children, endTag } = this.open.pop()!
      if (endTag) children.push({ type: 'html', value: endTag })
    }
  }
}

function append(nodes: PhrasingContent[], type: 'text' | 'inlineCode', value: string): void {
  const last = nodes.at(-1)
  if (last?.type === type) last.value += value
  else nodes.push({ type, value })
}
