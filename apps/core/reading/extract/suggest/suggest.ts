import { visibleText } from '../../html/text.ts'
import { hasMark } from '../../redaction/edits.ts'
import { redactText } from '../../redaction/text.ts'
import { ancestorsOf } from '../../subject/page-parts.ts'
import { once } from '../once.ts'
import { openPage, type ExtractSource, type Page } from '../page.ts'
import { pageScope } from '../scopes.ts'
import type { Candidate } from './candidates.ts'
import { find, type Found } from './find.ts'
import type { Lead, Search } from './leads.ts'
import { suggestList, type SuggestedList } from './list/suggest-list.ts'
import type { Place } from './place.ts'
import { placesIn } from './places.ts'
import { addRule, noRules, type SuggestedRules, type SuggestionWarning } from './suggested-rules.ts'
import { isCommon, type Example } from './wanted.ts'

export interface Suggestions extends SuggestedRules {
  list?: SuggestedList
}

export interface SuggestOptions {
  examples: Record<string, Example>
  locale?: string
  /** The list that the examples are from, if it is known. */
  each?: string
}

/** Set where personal data was removed from the page. `original` is the page as it was, if that is still known. */
export interface Redacted {
  original?: () => ExtractSource
}

/** A rival that scores this near to the best could as well be the place that was meant. */
const CLOSE = 12

/** Sites put an item's name into classes and keys. A single word is more likely one of the template's. */
function namesOfItem({ url, heading }: Page): string[] {
  const element = heading()
  const names = [
    URL.parse(url)?.pathname.split('/').findLast(Boolean) ?? '',
    element ? visibleText(element) : '',
  ]
  return names.filter((name) => /\w[ -]\w/.test(name))
}

function searchOf(source: ExtractSource, { examples, locale }: SuggestOptions): Search {
  const page = openPage(source, locale)
  const scope = pageScope(source)
  const values = Object.values(examples).flat().map(String)
  const places = placesIn(scope, page, Math.max(...values.map(({ length }) => length)))
  return { page, scope, places, own: [...values, ...namesOfItem(page)] }
}

function isSamePlace(one: Place, other: Place): boolean {
  const [a, b] = [one.element, other.element]
  if (one.kind === 'json' || !a || !b) return one.names.split(' ').at(-1) === other.names.split(' ').at(-1)
  return a === b || ancestorsOf(a).includes(b) || ancestorsOf(b).includes(a)
}

/** A page that shows its price and also declares it is not ambiguous, so a telling value has rivals only of its own kind. */
function hasRival(best: Candidate, { wanted, leads, candidates }: Found): boolean {
  const isNamedData = best.isNamed && !best.place.element && !isCommon(wanted)
  // A long code means the same wherever it stands.
  const isCode = wanted.type === 'text' && /^(?=.*\d)\S{6,}$/.test(String(wanted.values[0]))
  if (wanted.all || isNamedData || isCode) return false
  const isApart = ({ place, doubts }: Lead): boolean =>
    !doubts.includes('former') && !doubts.includes('aside') && !isSamePlace(best.place, place)
  const isShownNumber = ({ place }: Lead): boolean => wanted.type === 'number' && place.kind === 'shown'
  if (isShownNumber(best) && leads.some((one) => isShownNumber(one) && !one.pattern && isApart(one)))
    return true
  return candidates.filter(isApart).some(({ place, score, pattern }) => {
    if (place.kind !== best.place.kind) return isCommon(wanted) && !best.isNamed
    return score > best.score - CLOSE || (pattern === undefined && (isCommon(wanted) || !best.isNamed))
  })
}

function whyMissing(field: string, example: Example, search: Search, isRemoved: boolean): SuggestionWarning {
  const warning = (code: SuggestionWarning['code'], cause: string): SuggestionWarning => ({
    field,
    code,
    message: `"${field}" has no rule. ${cause}`,
  })
  if (isRemoved)
    return warning(
      'personal_data',
      'Its example is personal data, which is removed before rules read a page.',
    )
  if (Array.isArray(example) && example.every((entry) => find(field, entry, search)))
    return warning('not_found', 'Its entries are on the page, but no one rule reads them all.')
  if (typeof example === 'boolean')
    return warning(
      'not_found',
      'Nothing on the page reads as that yes or no. Give the words that the page shows.',
    )
  const removed = search.places.some(({ text }) => hasMark(text))
    ? ' It may also have been removed as personal data.'
    : ''
  return warning(
    'not_found',
    `Its example was not found where a rule can read it. A value that a script writes needs a snapshot made with render.${removed}`,
  )
}

/** For each example a rule that reads it on this page, or a warning that says why there is none. */
export function suggestRules(
  source: ExtractSource,
  options: SuggestOptions,
  hasTime: () => boolean,
  redacted?: Redacted,
): Suggestions {
  const search = searchOf(source, options)
  const original = once(() => redacted?.original && searchOf(redacted.original(), options))
  const isRemoved = (field: string, example: Example): boolean => {
    const before = original()
    if (before) return find(field, example, before) !== null
    return (
      redacted !== undefined &&
      [example]
        .flat()
        .map(String)
        .some((text) => redactText(text) !== text)
    )
  }
  const suggested = noRules()
  const { warnings } = suggested
  for (const [field, example] of Object.entries(options.examples)) {
    if (!hasTime()) {
      const message = `"${field}" has no rule. The other examples took all the time; send it in a call of its own.`
      warnings.push({ field, code: 'not_tried', message })
      continue
    }
    const found = find(field, example, search)
    const best = found?.candidates[0]
    if (!best) {
      warnings.push(whyMissing(field, example, search, isRemoved(field, example)))
      continue
    }
    addRule(suggested, field, found.candidates)
    if (hasRival(best, found)) {
      const message = `Several different places hold the example of "${field}". Try the rule on a page where they differ.`
      warnings.push({ field, code: 'ambiguous', message })
    }
  }
  const list = hasTime() && suggestList(Object.entries(options.examples), search, options.each, hasTime)
  return list ? { ...suggested, list } : suggested
}
