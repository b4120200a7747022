import type { Page, Scope } from '../../page.ts'
import { fieldsReader } from '../../read-fields.ts'
import type { FieldRule, FieldValue } from '../../rules.ts'
import type { Candidate } from '../candidates.ts'
import { find } from '../find.ts'
import type { Example } from '../wanted.ts'
import { isFilled, type Item } from './items.ts'

const MOST_TRIED = 60
/** What reading every item adds to a rule's score. It outweighs a better name. */
const FILLED_BONUS = 400

export function valuesIn(scopes: Scope[], rule: FieldRule, page: Page): FieldValue[] {
  const read = fieldsReader({ value: rule }, page)
  return scopes.map((scope) => read(scope).value ?? null)
}

/** Rules that read the example in its item. Those that read the other items too come first. */
export function itemRules(field: string, example: Example, { search, alike }: Item): Candidate[] {
  const tried = alike.slice(0, MOST_TRIED)
  const share = (rule: FieldRule): number =>
    valuesIn(tried, rule, search.page).filter(isFilled).length / tried.length
  const found =
    find(field, example, { ...search, holdsElsewhere: (rule) => share(rule) > 0.5 }) ??
    find(field, example, search)
  const isRow = search.scope.kind === 'html' && 'name' in search.scope.root && search.scope.root.name === 'tr'
  return (found?.candidates ?? [])
    .map((one) => {
      const filled = share(one.rule)
      // A table's columns are known by their positions, and a tag that serves in every item has been tested.
      const doubts = one.doubts.filter(
        (doubt) =>
          !(isRow && (doubt === 'position' || doubt === 'first')) && !(filled === 1 && doubt === 'unnamed'),
      )
      if (filled <= 0.5) doubts.push('gaps')
      return { ...one, doubts, score: one.score + FILLED_BONUS * filled }
    })
    .toSorted((a, b) => b.score - a.score)
}
