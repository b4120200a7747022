import type { FieldRule, SuggestedList, Suggestions, SuggestRequest } from '../../client/index.ts'
import { fieldDraftOf, isWritten, replacedType, type RulesDraft } from './rules-draft.ts'

/** Suggested rules as they would go into the form. They have `each` if they are for the items of a list. */
export type Offer = Omit<Suggestions, 'list'> & Partial<SuggestedList>

/** Throws a sentence for the user where they cannot be looked for. */
export function examplesOf(rules: RulesDraft): SuggestRequest['examples'] {
  const given = rules.examples
    .map(({ name, value }) => [name.trim(), value.trim()] as const)
    .filter(([, value]) => value !== '')
  if (given.length === 0) throw new Error('Type at least one value that the page shows.')
  const unnamed = given.find(([name]) => name === '')
  if (unnamed) throw new Error(`Say what “${unnamed[1]}” is called.`)
  const twice = given.find(([name], index) => given.findIndex(([other]) => other === name) !== index)
  if (twice) throw new Error(`Two examples are called “${twice[0]}”. Give the values of one item only.`)
  // Digits alone would be taken for a code.
  const typed = (name: string, value: string): string | number =>
    replacedType(name, rules) === 'number' && /^\d+$/.test(value) ? Number(value) : value
  return Object.fromEntries(given.map(([name, value]) => [name, typed(name, value)]))
}

/** Rules for the whole page, for a form that makes a record of each item. */
function fromPage(offer: Offer): Offer {
  const outside = (rule: FieldRule): FieldRule => ({ ...rule, from: 'page' })
  const fields = Object.entries(offer.fields).map(([name, rule]) => [name, outside(rule)])
  return { ...offer, fields: Object.fromEntries(fields), alternatives: {} }
}

export function pageOffer({ fields, values, alternatives, warnings }: Suggestions, rules: RulesDraft): Offer {
  const offer = { fields, values, alternatives, warnings }
  return rules.each.trim() ? fromPage(offer) : offer
}

export function listOffer(list: SuggestedList, page: Suggestions, rules: RulesDraft): Offer {
  const lacking = (name: string): boolean => !Object.hasOwn(list.fields, name)
  const outside = Object.keys(page.fields)
    .filter(lacking)
    .map((field) => ({
      field,
      code: 'not_found',
      message: `"${field}" has no rule. Its example is on the page, but not inside the item.`,
    }))
  const missing = page.warnings.filter(({ field }) => lacking(field) && !Object.hasOwn(page.fields, field))
  const offer = { ...list, warnings: [...missing, ...outside, ...list.warnings] }
  if (list.each !== rules.each.trim() || !rules.key.trim()) return offer
  // Another key would start every record's history anew.
  const asked = Object.entries(list.fields).filter(([name]) => Object.hasOwn(page.fields, name))
  return { ...offer, fields: Object.fromEntries(asked), key: rules.key.trim() }
}

/** What changes in the form when an offer is taken. Fields of other names stay. */
export function withOffer(rules: RulesDraft, { fields, each, key = '' }: Offer): Partial<RulesDraft> {
  const offered = new Map(Object.entries(fields).map(([name, rule]) => [name, fieldDraftOf(name, rule)]))
  const kept = rules.fields.filter(isWritten).map((field) => offered.get(field.name.trim()) ?? field)
  const changes = { fields: [...new Set([...kept, ...offered.values()])] }
  if (each === undefined) return changes
  // A preset would add columns that a list's items seldom have.
  return each === rules.each.trim()
    ? { ...changes, key }
    : { ...changes, each, key, keyScope: null, reads: 'fields' }
}
