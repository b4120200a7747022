import { isTag, type Document, type Element } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { selectAll, selectorProblem } from '../html/select.ts'
import { isHidden, visibleText } from '../html/text.ts'
import { jsonMatches } from './json-path.ts'
import type { ExtractSource, Scope } from './page.ts'
import { walk } from './walk.ts'

const PREFORMATTED = new Set(['pre', 'script', 'textarea'])

export function pageScope(source: ExtractSource): Scope {
  return source.kind === 'json'
    ? { kind: 'json', root: source.value }
    : { kind: 'html', root: source.document }
}

/** One for each match of `each`, or the whole page without it. */
export function scopesOf(source: ExtractSource, each: string | undefined): Scope[] {
  if (each === undefined) return [pageScope(source)]
  if (source.kind === 'json') {
    return jsonMatches(source.value, each).flatMap(({ value, parent }) =>
      [value]
        .flat()
        .filter((root) => root !== null && root !== undefined)
        .map((root): Scope => ({ kind: 'json', root, parent })),
    )
  }
  // A job that expects JSON may be answered with HTML, and its path need not be a selector.
  return selectorProblem(each) ? [] : selectAll(each, source.document).map((root) => ({ kind: 'html', root }))
}

export function parentScope(scope: Scope): Scope {
  return scope.kind === 'json'
    ? { kind: 'json', root: scope.parent }
    : { kind: 'html', root: (scope.root.parent as Document | Element | null) ?? scope.root }
}

/** With its white space as it was written. */
export function writtenText(root: Element): string {
  let text = ''
  walk(root, {
    enter: (element) => {
      if (element.name === 'br') text += '\n'
      return !isHidden(element)
    },
    text: (data) => (text += data),
    leave: () => {},
  })
  return text
}

/** XML does not say which elements run on, so each text is a line. */
function xmlText(root: Document | Element): string {
  const lines: string[] = []
  walk(root, { enter: () => true, text: (data) => lines.push(data.trim()), leave: () => {} })
  return lines.filter(Boolean).join('\n')
}

/** The tree of plain text, and so of a PDF, is a body that holds one <pre>. */
function contentOf(document: Document): Document | Element {
  const [only, ...others] = elementsNamed(document, 'body')[0]?.children ?? []
  return only && others.length === 0 && isTag(only) && only.name === 'pre' ? only : document
}

export function isPlainText(root: Document | Element): boolean {
  return (
    !isTag(root) && contentOf(root) !== root && elementsNamed(root, 'pre')[0]?.children.some(isTag) === false
  )
}

/** What a `pattern` searches. */
export function textOf(scope: Scope, source: ExtractSource): string {
  if (source.kind === 'json' && scope.root === source.value && source.text !== undefined) return source.text
  if (scope.kind === 'json')
    return typeof scope.root === 'string' ? scope.root : (JSON.stringify(scope.root) ?? '')
  if (source.kind === 'html' && source.isXml) return xmlText(scope.root)
  const root = isTag(scope.root) ? scope.root : contentOf(scope.root)
  if (!isTag(root)) return visibleText(root)
  if (root.name === 'meta') return root.attribs.content ?? ''
  return PREFORMATTED.has(root.name) ? writtenText(root) : visibleText(root)
}
