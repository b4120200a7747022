import type { BlockContent, Heading, PhrasingContent } from 'mdast'
import { foldSpaces } from '../../../html/text.ts'
import { withoutBreaks } from './cells.ts'
import { moveSignsOutOfEmphasis } from './emphasis-edges.ts'
import { Line, type Style } from './line.ts'
import { PLAIN } from './styles.ts'

/** The Markdown tree as it grows: the blocks of the open container, and the paragraph that is being written. */
export class Draft {
  blocks: BlockContent[] = []
  line = new Line()
  style: Style = PLAIN
  heading: Heading['depth'] | null = null
  /** Decides whether a space goes before the next text. */
  isApart: ((textBefore: string, text: string) => boolean) | null = null

  addText(data: string): void {
    if (!this.style.keepsLines) return this.addWords(data)
    for (const [index, words] of data.split('\n').entries()) {
      if (index > 0) this.addBreak()
      this.addWords(words)
    }
  }

  addNode(node: PhrasingContent): void {
    this.line.addNode(node, this.style)
    this.isApart = null
  }

  /** Two breaks in a row are how many pages end a paragraph. */
  addBreak(): void {
    if (this.line.gap === 'break' && !this.heading) this.endParagraph()
    else this.line.gap = 'break'
  }

  addBlock(block: BlockContent): void {
    this.endParagraph()
    this.blocks.push(block)
  }

  /** Blocks inside a heading are parts of its one line. */
  setApart(): void {
    if (this.heading) this.line.space()
    else this.endParagraph()
  }

  endParagraph(): void {
    if (this.line.isEmpty) return
    const children = this.line.finish()
    this.line = new Line()
    moveSignsOutOfEmphasis(children)
    this.blocks.push(
      this.heading
        ? {
            type: 'heading',
            depth: this.heading,
            children: withoutBreaks(children, { type: 'text', value: ' ' }),
          }
        : { type: 'paragraph', children },
    )
  }

  /** Starts a container. The function returned ends it, and gives its blocks. */
  openContainer(): () => BlockContent[] {
    this.endParagraph()
    const outer = this.blocks
    this.blocks = []
    return () => {
      this.endParagraph()
      // Copied to drop the spare capacity, since a table may have a million cells.
      const inner = this.blocks.slice()
      this.blocks = outer
      return inner
    }
  }

  private addWords(data: string): void {
    const { line } = this
    if (/^[\u200b\u2060]*\s/.test(data)) line.space()
    const words = foldSpaces(data)
    if (!words) return
    if (!line.gap && this.isApart?.(line.tail, words)) line.space()
    this.isApart = null
    line.addText(words, this.style)
    if (/\s[\u200b\u2060]?$/.test(data.slice(-2))) line.space()
  }
}
