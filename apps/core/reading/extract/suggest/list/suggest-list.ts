import { fieldsReader } from '../../read-fields.ts'
import type { FieldRecord } from '../../rules.ts'
import { scopesOf } from '../../scopes.ts'
import type { Candidate } from '../candidates.ts'
import type { Search } from '../leads.ts'
import { isCodeField } from '../meaning.ts'
import { addRule, noRules, type SuggestedRules } from '../suggested-rules.ts'
import { byFit, type EachChoice } from './each-selector.ts'
import { itemRules } from './item-rules.ts'
import { isFilled, itemAt, itemsHolding, leadsOf, type Examples, type Item } from './items.ts'
import { keyFor } from './key.ts'

/** Rules for every item of the list that the examples are from. */
export interface SuggestedList extends SuggestedRules {
  each: string
  key?: string
  /** The items on this page. */
  count: number
}

interface Proposal extends EachChoice {
  item: Item
  rules: [field: string, candidates: Candidate[]][]
}

const MOST_KEYED = 6

/** Null unless at least `least` items have all the values, and differ in them. */
function proposalFor(item: Item, examples: Examples, least: number): Proposal | null {
  const rules = examples.map(([field, example]): Proposal['rules'][number] => [
    field,
    itemRules(field, example, item),
  ])
  if (rules.some(([, candidates]) => candidates.length === 0)) return null
  const fields = Object.fromEntries(rules.map(([field, [best]]) => [field, best!.rule]))
  const records = item.alike.map(fieldsReader(fields, item.search.page))
  const whole = records.filter((record) => Object.values(record).every(isFilled))
  if (new Set(whole.map((record) => JSON.stringify(record))).size < least) return null
  const choice = item.eachFor(records, Object.values(fields))
  return choice && choice.fit >= least ? { ...choice, item, rules } : null
}

function listOf({ each, item, rules }: Proposal): SuggestedList {
  const { page, scope } = item.search
  const suggested = noRules()
  for (const [field, candidates] of rules) addRule(suggested, field, candidates)
  const read = fieldsReader(suggested.fields, page)
  const hasValue = (record: FieldRecord): boolean => Object.values(record).some(isFilled)
  const entries = scopesOf(page.source, each).filter((entry) => hasValue(read(entry)))
  const { key, added } = keyFor(item, entries, suggested.fields)
  Object.assign(suggested.fields, added)
  Object.assign(suggested.values, fieldsReader(added, page)(scope))
  return { each, key, count: entries.length, ...suggested }
}

/**
 * Of the lists that fit best, one whose items have a link or a code. One value alone also repeats in a table of
 * details, or in the cells of a row. So unless the list `isCertain`, a link or a code is required, and outweighs the fit.
 */
function chosen(proposals: Proposal[], isCertain: boolean): SuggestedList | undefined {
  const tried = proposals.filter(({ fit }) => !isCertain || fit === proposals[0]?.fit).slice(0, MOST_KEYED)
  for (const proposal of tried) {
    const list = listOf(proposal)
    const { key, fields } = list
    if (key && (fields[key]?.type === 'url' || isCodeField(key))) return list
  }
  return isCertain && tried[0] ? listOf(tried[0]) : undefined
}

/** Undefined where the examples are not those of one item among several. `each` is the list, if that is known. */
export function suggestList(
  given: Examples,
  search: Search,
  each: string | undefined,
  hasTime: () => boolean,
): SuggestedList | undefined {
  const examples = given.filter((example) => leadsOf(example, search).length > 0)
  if (examples.length === 0) return undefined
  const proposals: Proposal[] = []
  for (const item of each === undefined ? itemsHolding(examples, search) : [itemAt(each, examples, search)]) {
    // The best of only some proposals could miss most items.
    if (!hasTime()) return undefined
    const proposal = item && proposalFor(item, examples, each === undefined ? 2 : 1)
    if (proposal) proposals.push(proposal)
  }
  return chosen(
    proposals.toSorted(byFit),
    examples.length > 1 || each !== undefined || search.scope.kind === 'json',
  )
}
