import { isTag, type Document, type Element } from 'domhandler'
import { selectAll } from '../../../html/select.ts'
import type { FieldRule } from '../../rules.ts'
import { hooksOf, tagOf, type Hook } from '../hooks.ts'
import { wordsOf } from '../meaning.ts'
import { selectorsOf } from '../selectors.ts'
import { mayNameAdvert } from './alike.ts'

export interface EachChoice {
  each: string
  /** The list's items that it matches, less the other things that it matches. */
  fit: number
  /** How likely it is to hold on the list's other pages. */
  score: number
}

const MOST_SELECTORS = 12
const MOST_REFINED = 4
const ITEM_NAME = /\b(?:item|card|tile|result|entry|product|post|posting|job|offer|listing)\W*$/

export function byFit(a: EachChoice, b: EachChoice): number {
  return b.fit - a.fit || b.score - a.score
}

function selectorsFor(item: Element, document: Document, own: string[]): Hook[] {
  const direct = selectorsOf(item, document, '', own).filter(({ isPositional }) => !isPositional)
  const parents = item.parent && isTag(item.parent) ? selectorsOf(item.parent, document, '', own) : []
  const children = [...parents.slice(0, MOST_SELECTORS / 2), ...parents.slice(-1)].flatMap(
    ({ css, score }) => [
      { css: `${css} > ${tagOf(item)}`, score: score - 12 },
      { css: `${css} > *`, score: score - 30 },
    ],
  )
  return [...direct.slice(0, MOST_SELECTORS), ...hooksOf(item, own), ...children].map(({ css, score }) => ({
    css,
    score: score + (ITEM_NAME.test(wordsOf(css)) ? 4 : 0),
  }))
}

/** Endings for a selector that may keep out what is no item: adverts, headings, and groups of items. */
function filtersFor(item: Element, strangers: Element[], rules: FieldRule[]): string[] {
  const marks = strangers.slice(0, 50).flatMap((one) => hooksOf(one, []).map(({ css }) => css))
  const adverts = [...new Set(marks.filter(mayNameAdvert))].map((css) => `:not(${css})`).join('')
  // A number comes last: an item that is sold out may have no price.
  const parts = rules
    .toSorted((a, b) => Number(a.type === 'number') - Number(b.type === 'number'))
    .flatMap(({ css }) => (css && css !== ':scope' ? `:has(${css.replace(/^:scope /, '')})` : []))
  const innermost = `:not(:has(${tagOf(item)}))`
  const filters = [...parts, innermost, ...parts.map((part) => part + innermost)]
  return adverts ? [adverts, ...filters, ...filters.map((filter) => adverts + filter)] : filters
}

/** The selector that comes nearest to matching `members` and nothing else. `rules` read the fields of `item`. */
export function eachSelector(
  item: Element,
  members: Set<unknown>,
  { document, own, rules }: { document: Document; own: string[]; rules: FieldRule[] },
): EachChoice | undefined {
  const tried = ({ css, score }: Hook): EachChoice & { strangers: Element[]; matched: number } => {
    const matches = selectAll(css, document)
    const strangers = matches.filter((one) => !members.has(one))
    const matched = matches.length - strangers.length
    return { each: css, score, strangers, matched, fit: matched - strangers.length }
  }
  const plain = selectorsFor(item, document, own).map(tried).toSorted(byFit)
  const refined = plain
    .filter(({ matched }) => matched > (plain[0]?.fit ?? 0))
    .toSorted((a, b) => b.matched - a.matched || b.score - a.score)
    .slice(0, MOST_REFINED)
    .flatMap(({ each, score, strangers }) =>
      filtersFor(item, strangers, rules).map((filter, index) =>
        tried({ css: each + filter, score: score - 5 - index }),
      ),
    )
  return [...plain, ...refined].toSorted(byFit)[0]
}
