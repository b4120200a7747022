import { load } from 'cheerio/slim'
import { compile } from 'css-select'
import { AttributeAction, isTraversal, parse, type Selector, SelectorType } from 'css-what'
import { type AnyNode, type Document, type Element, isDocument, isTag, type ParentNode } from 'domhandler'
import { LRUCache } from 'lru-cache'
import { allElements, descendants, elementsNamed, markedElements, nextNode } from './elements.ts'
import { selectorAdapter } from './selector-adapter.ts'

type Root = Document | Element
type Query = (root: Root, limit: number) => Element[]

const MAX_SELECTOR_LENGTH = 5000
/** Stands in for `:scope`, which the engine needs for itself inside `:has`. */
const ROOT = 'search-root'
const SCOPE: Selector = { type: SelectorType.Pseudo, name: ROOT, data: null }
/** jQuery's filters on the list of matches, which only cheerio itself can run. */
const POSITIONAL = new Set(['first', 'last', 'eq', 'nth', 'gt', 'lt', 'even', 'odd'])

const queries = new LRUCache<string, Query>({ max: 2000 })

function usesPseudo(list: Selector[][], wanted: (name: string) => boolean): boolean {
  return list.flat().some((token) => {
    if (token.type !== SelectorType.Pseudo) return false
    return wanted(token.name) || (Array.isArray(token.data) && usesPseudo(token.data, wanted))
  })
}

function withOwnScope(list: Selector[][]): Selector[][] {
  const rename = (token: Selector): Selector => {
    if (token.type !== SelectorType.Pseudo || token.name === 'has') return token
    if (token.name === 'scope') return SCOPE
    return Array.isArray(token.data) ? { ...token, data: withOwnScope(token.data) } : token
  }
  return list.map((tokens) => tokens.map(rename))
}

/** The elements of a page that can match, as far as the name or the id that the selector gives tells. */
function candidatesFor(list: Selector[][]): (document: Document) => readonly Element[] {
  const [tokens] = list
  if (!tokens || list.length > 1) return allElements
  const subject = tokens.slice(tokens.findLastIndex(isTraversal) + 1)
  const name = subject.find((token) => token.type === SelectorType.Tag)?.name.toLowerCase()
  if (name !== undefined) return (document) => elementsNamed(document, name)
  const hasId = subject.some(
    (token) =>
      token.type === SelectorType.Attribute && token.name === 'id' && token.action === AttributeAction.Equals,
  )
  return hasId ? markedElements : allElements
}

function leadsToSiblings([first, second]: Selector[]): boolean {
  if (first?.type !== SelectorType.Pseudo || first.name !== ROOT) return false
  return second?.type === SelectorType.Adjacent || second?.type === SelectorType.Sibling
}

function matchesAmong(
  elements: readonly Element[],
  test: (node: Element) => boolean,
  limit: number,
): Element[] {
  const found: Element[] = []
  for (const element of elements) {
    if (test(element) && found.push(element) === limit) break
  }
  return found
}

function matchesUnder(root: ParentNode, test: (node: Element) => boolean, limit: number): Element[] {
  if (limit > 1) return descendants(root).filter(test)
  for (let node: AnyNode | null = root.children[0] ?? null; node; node = nextNode(node, root, true)) {
    if (isTag(node) && test(node)) return [node]
  }
  return []
}

function positionalQuery(selector: string): Query {
  const $ = load('')
  return (root, limit) => $(root).find(selector).toArray().slice(0, limit)
}

function compileQuery(selector: string): Query {
  const list = withOwnScope(parse(selector)).map((tokens) =>
    tokens[0] && isTraversal(tokens[0]) ? [SCOPE, ...tokens] : tokens,
  )
  if (usesPseudo(list, (name) => POSITIONAL.has(name))) return positionalQuery(selector)

  const candidates = candidatesFor(list)
  const reachesSiblings = list.some(leadsToSiblings)
  let scope: Element | undefined
  const test = compile<AnyNode, Element>(list, {
    adapter: selectorAdapter,
    relativeSelector: false,
    pseudos: { [ROOT]: (element) => element === scope },
    // What the engine remembers of an ancestor holds for one scope only.
    cacheResults: usesPseudo(list, (pseudo) => pseudo === ROOT || pseudo === 'has') ? false : undefined,
  })

  return (root, limit) => {
    scope = isDocument(root) ? root.children.find(isTag) : root
    try {
      if (!isDocument(root)) return matchesUnder((reachesSiblings && root.parent) || root, test, limit)
      return matchesAmong(candidates(root), test, limit)
    } finally {
      scope = undefined
    }
  }
}

function queryFor(selector: string): Query {
  let query = queries.get(selector)
  if (!query) {
    query = compileQuery(selector.trim())
    queries.set(selector, query)
  }
  return query
}

/** As a browser's `querySelectorAll`. A leading combinator is read from `root`, as if after `:scope`. */
export function selectAll(selector: string, root: Root): Element[] {
  return queryFor(selector)(root, Infinity)
}

export function selectOne(selector: string, root: Root): Element | null {
  return queryFor(selector)(root, 1)[0] ?? null
}

/** Why this is no usable CSS selector, or null if it is one. */
export function selectorProblem(selector: string): string | null {
  const text = selector.trim()
  if (text === '') return 'the selector is empty'
  if (text.length > MAX_SELECTOR_LENGTH) return `the selector is over ${MAX_SELECTOR_LENGTH} characters long`
  if (/^[(.]?\//.test(text)) return 'this is XPath; give a CSS selector'
  if (/::(?:text|attr\([^)]*\))$/.test(text)) {
    return 'leave out ::text and ::attr(); text is read by default, and "attr" names an attribute'
  }
  try {
    const dangling = parse(text).some((tokens) => tokens.slice(-1).some(isTraversal))
    if (dangling) return 'the selector ends in a combinator'
    selectAll(text, load('<p></p>').root()[0]!)
    return null
  } catch (error) {
    return error instanceof Error ? error.message.trim() : String(error)
  }
}
