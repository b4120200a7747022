import { isTag } from 'domhandler'
import type { Page, Scope } from '../../page.ts'
import { fieldsReader } from '../../read-fields.ts'
import type { FieldRule, FieldValue } from '../../rules.ts'
import { readRule, type Candidate } from '../candidates.ts'
import type { Doubt } from '../doubts.ts'
import { find } from '../find.ts'
import { isPriceField } from '../meaning.ts'
import { placesIn } from '../places.ts'
import type { Example } from '../wanted.ts'
import { isFilled, type Item } from './items.ts'
import { priceToPay, withoutFormer } from './sale-prices.ts'

const MOST_TRIED = 60
const MOST_JOINED = 3
/** What reading every item rightly adds to a rule's score. It outweighs a better name. */
const RIGHT_BONUS = 400
/** A rule for the whole item goes by its other values, and reads another number where this one is lacking. */
const WHOLE_ITEM_COST = 200

export function valuesIn(scopes: Scope[], rule: FieldRule, page: Page): FieldValue[] {
  const read = fieldsReader({ value: rule }, page)
  return scopes.map((scope) => read(scope).value ?? null)
}

function isPlain({ rule }: Candidate): boolean {
  return rule.css !== ':scope' && Object.keys(rule).join() === 'css,type'
}

/** Rules that read the example's price, and also that of `other`, an item that marks it in another way. */
function joinedWith(
  other: Scope,
  price: number,
  field: string,
  candidates: Candidate[],
  { search }: Item,
): Candidate[] {
  const { page, scope } = search
  const there = find(field, price, { ...search, scope: other, places: placesIn(other, page, 0) })
  const [ours = [], theirs = []] = [candidates, there?.candidates ?? []].map((all) =>
    all.filter(isPlain).slice(0, MOST_JOINED),
  )
  const narrowed = [...ours, ...theirs].map((one) => ({
    ...one,
    rule: withoutFormer(one.rule, [scope, other]),
    score: one.score - 5,
  }))
  const either = (first: Candidate, second: Candidate): Candidate => ({
    ...first,
    rule: { ...first.rule, or: second.rule.css },
    doubts: [...first.doubts, ...second.doubts],
    score: Math.min(first.score, second.score) - 10,
  })
  const read = candidates[0]?.read ?? null
  return [
    ...narrowed,
    ...ours.flatMap((one) => theirs.flatMap((two) => [either(one, two), either(two, one)])),
  ]
    .filter(({ rule }) => readRule(rule, page, scope) === read)
    .map((one) => ({ ...one, read }))
}

/** Of a rule's doubts on one item, those that still hold once it has been tried on the list. */
function doubtsInList({ doubts }: Candidate, share: number, scope: Scope): Doubt[] {
  // A table's columns are known by their positions.
  const isRow = scope.kind === 'html' && isTag(scope.root) && scope.root.name === 'tr'
  const settled: Doubt[] = [
    ...(isRow ? (['position', 'first'] as const) : []),
    ...(share === 1 ? (['unnamed', 'chance'] as const) : []),
  ]
  return [...doubts.filter((doubt) => !settled.includes(doubt)), ...(share <= 0.5 ? (['gaps'] as const) : [])]
}

/** Rules that read the example in its item. Those that read the other items too come first. */
export function itemRules(field: string, example: Example, item: Item): Candidate[] {
  const { search } = item
  const { page, scope } = search
  const tried = item.alike.slice(0, MOST_TRIED)
  const holdsElsewhere = (rule: FieldRule): boolean =>
    valuesIn(tried, rule, page).filter(isFilled).length > tried.length / 2
  const found = [{ ...search, holdsElsewhere }, search].flatMap(
    (one) => find(field, example, one)?.candidates ?? [],
  )
  const isPrice =
    isPriceField(field) && found[0] !== undefined && priceToPay(field, scope, page) === found[0].read
  const prices = tried.map((one) => (isPrice ? priceToPay(field, one, page) : null))
  const rightIn = (rule: FieldRule): boolean[] =>
    valuesIn(tried, rule, page).map((value, index) => isFilled(value) && value === (prices[index] ?? value))
  const ranked = (candidates: Candidate[]): Candidate[] =>
    candidates
      .map((one) => {
        const share = rightIn(one.rule).filter(Boolean).length / tried.length
        const { css, type, pattern } = one.rule
        const cost = css === ':scope' && one.place.kind === 'shown' && (type ?? pattern) ? WHOLE_ITEM_COST : 0
        return {
          ...one,
          doubts: doubtsInList(one, share, scope),
          score: one.score + RIGHT_BONUS * share - cost,
        }
      })
      .toSorted((a, b) => b.score - a.score)

  const best = ranked(found).find(isPlain)
  const missed = best
    ? rightIn(best.rule).findIndex((isRight, index) => !isRight && prices[index] !== null)
    : -1
  return ranked(
    missed === -1 ? found : [...found, ...joinedWith(tried[missed]!, prices[missed]!, field, found, item)],
  )
}
