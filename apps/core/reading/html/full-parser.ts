import type { Document } from 'domhandler'
import { Parser, type Token, Tokenizer, type TreeAdapter } from 'parse5'
import { adapter, type Htmlparser2TreeAdapterMap as Nodes } from 'parse5-htmlparser2-tree-adapter'
import { MAX_ATTRIBUTES, MAX_DEPTH, TooComplex } from './limits.ts'

/** About a second of parse5's scans of its stacks and of lists of children. */
const MAX_STEPS = 100_000_000
/** A step along the list of formatting elements compares attributes, and costs this many plain ones. */
const FORMATTING_STEP = 8

interface Budget {
  steps: number
  elements: number
}

function spend(budget: Budget, steps: number): void {
  budget.steps -= steps
  if (budget.steps < 0) throw new TooComplex('The page has too much deeply nested or misnested markup.')
}

/**
 * parse5 compares each attribute's name with all those before it, so those past the limit are dropped.
 * They are the words of a value whose quotes were not escaped.
 */
class BoundedTokenizer extends Tokenizer {
  protected override _leaveAttrName(): void {
    const token = this.currentToken
    if (!(token && 'attrs' in token && token.attrs.length >= MAX_ATTRIBUTES)) super._leaveAttrName()
  }
}

function boundedAdapter(budget: Budget): TreeAdapter<Nodes> {
  return {
    ...adapter,
    createElement(name, namespace, attributes) {
      // Unclosed formatting elements are made again in each block, so a small page can ask for millions.
      budget.elements -= 1 + attributes.length / 8
      if (budget.elements < 0) throw new TooComplex('The page leaves too many formatting elements unclosed.')
      return adapter.createElement(name, namespace, attributes)
    },
    insertBefore(parent, node, reference) {
      spend(budget, parent.children.length / 4)
      adapter.insertBefore(parent, node, reference)
    },
    insertTextBefore(parent, text, reference) {
      spend(budget, parent.children.length / 4)
      adapter.insertTextBefore(parent, text, reference)
    },
    detachNode(node) {
      spend(budget, (node.parent?.children.length ?? 0) / 4)
      adapter.detachNode(node)
    },
  }
}

class BoundedParser extends Parser<Nodes> {
  readonly #budget: Budget

  constructor(budget: Budget, sourceCodeLocationInfo: boolean) {
    super({ treeAdapter: boundedAdapter(budget), sourceCodeLocationInfo })
    this.#budget = budget
    this.tokenizer = new BoundedTokenizer(this.options, this)
  }

  override onStartTag(token: Token.TagToken): void {
    this.#charge()
    super.onStartTag(token)
  }

  override onEndTag(token: Token.TagToken): void {
    this.#charge()
    super.onEndTag(token)
  }

  /** Any tag may make the parser scan the open elements and the formatting elements. */
  #charge(): void {
    const depth = this.openElements.stackTop
    if (depth >= MAX_DEPTH) throw new TooComplex(`The page is nested more than ${MAX_DEPTH} levels deep.`)
    spend(this.#budget, depth + this.activeFormattingElements.entries.length * FORMATTING_STEP)
  }
}

/** The HTML standard's whole algorithm, with bounds on the shapes that make it quadratic. */
export function parseFully(text: string, options: { positions: boolean } = { positions: false }): Document {
  const budget = { steps: MAX_STEPS, elements: 50_000 + text.length / 2 }
  const parser = new BoundedParser(budget, options.positions)
  parser.tokenizer.write(text, true)
  return parser.document
}
