import type { Element } from 'domhandler'
import { selectAll } from '../../html/select.ts'
import { ruleProblemAt } from '../check.ts'
import type { Page, Scope } from '../page.ts'
import { fieldsReader } from '../read-fields.ts'
import type { FieldRule, FieldValue } from '../rules.ts'
import { costOf } from './doubts.ts'
import { quotesItem, TELLING } from './hooks.ts'
import { isInMarkup, leadsAt, type Lead, type Search } from './leads.ts'
import { priceKindOf } from './meaning.ts'
import type { Place } from './place.ts'
import { selectorsOf, type Selector } from './selectors.ts'
import { fitOf, quickTest, type Wanted } from './wanted.ts'

/** A rule that the extractor has read the value with. */
export interface Candidate extends Lead {
  rule: FieldRule
  read: FieldValue
}

const PLACES_OF_A_KIND = 300
const LEADS_OF_A_KIND = 25
const LEADS_KEPT = 12
const SELECTORS_TRIED = 30
const RULES_PER_LEAD = 3
/** A rule that cannot come this near to the best one is not tried. */
const MARGIN = 40
/** What a lead in the markup may expect from its selector. */
const USUAL_SELECTOR = 60

export function readRule(rule: FieldRule, page: Page, scope: Scope): FieldValue {
  return fieldsReader({ value: rule }, page)(scope).value ?? null
}

function ruleOf(
  { place, pattern }: Lead,
  css: string | undefined,
  { type, all }: Wanted,
  own: string[],
): FieldRule {
  // A key that is the item's own name or code is another on the next page.
  const json = place.source.json?.replace(/(?<=\.)[^.[\]]+(?=\.)/g, (key) =>
    quotesItem(key, own) ? '*' : key,
  )
  return {
    ...(css && { css }),
    ...place.source,
    ...(json && { json }),
    ...(pattern && { pattern }),
    ...(type !== 'text' && { type }),
    ...(all && { all }),
  }
}

/** For data, the path says nearly all, and the selector little. */
function bonusOf({ place }: Lead, selector: Selector | null, isLabelled: boolean): number {
  const { score = USUAL_SELECTOR } = selector ?? {}
  return isInMarkup(place) ? Math.max(score, isLabelled ? TELLING : 0) : (score - USUAL_SELECTOR) / 10
}

/** Null unless the extractor reads the wanted value with this selector. */
function checked(
  lead: Lead,
  selector: Selector | null,
  wanted: Wanted,
  { page, scope, own, doubtsElsewhere, holdsElsewhere }: Search,
): Candidate | null {
  const { place, pattern } = lead
  const rule = ruleOf(lead, selector?.css, wanted, own)
  if (ruleProblemAt('rule', rule)) return null
  const read = readRule(rule, page, scope)
  const fit = fitOf(read, wanted)
  const elsewhere = fit ? (doubtsElsewhere?.(rule) ?? []) : []
  // After a price cut, the last good value is the one that is struck through.
  if (!fit || elsewhere.includes('former') || holdsElsewhere?.(rule) === false) return null
  const every =
    wanted.all || place.kind === 'schema' ? [] : [readRule({ ...rule, all: true }, page, scope)].flat()
  // A path, a label or an attribute's name can say what a plain selector does not.
  const isLabelled = !isInMarkup(place) || (lead.isNamed && (pattern ?? place.source.attr) !== undefined)
  const doubts = [...new Set([...lead.doubts, ...elsewhere])]
  if (selector?.isPositional) doubts.push('position')
  else if (selector && selector.score < TELLING && !isLabelled) doubts.push('unnamed')
  if (selector?.isLoose) doubts.push('label')
  if (new Set(every).size > 1) doubts.push('first')
  if (fit === 'more') doubts.push('more')

  // In a sale the old price is often renamed. Then only a rule that names the regular price does not read it.
  const mayReadOld =
    isInMarkup(place) &&
    lead.doubts.includes('regular') &&
    priceKindOf(`${rule.css} ${rule.attr} ${pattern}`) !== 'regular'
  const cost =
    costOf(doubts) +
    (mayReadOld ? 30 : 0) +
    (fit === 'loose' ? 6 : 0) +
    (every.length > 1 && isInMarkup(place) ? 8 : 0)
  return { ...lead, rule, read, doubts, score: lead.score + bonusOf(lead, selector, isLabelled) - cost }
}

/** Tries a lead with the selectors of its element, until a few have read the value and nothing else. */
function candidatesOf(
  lead: Lead,
  wanted: Wanted,
  search: Search,
  least: number,
  matchesOf: (css: string) => Element[],
): Candidate[] {
  const { scope, own } = search
  const { element } = lead.place
  if (!element || scope.kind !== 'html') return [checked(lead, null, wanted, search) ?? []].flat()
  // A path or a pattern is looked for in every match. Otherwise only the first is read.
  const isSearched = wanted.all || !isInMarkup(lead.place) || lead.pattern !== undefined
  const selectors = selectorsOf(element, scope.root, wanted.field, own)
  const found: Candidate[] = []
  // Another selector may avoid these doubts, unless the place itself has them.
  const isSound = ({ doubts }: Candidate): boolean =>
    !doubts.some((doubt) => (doubt === 'first' || doubt === 'regular') && !lead.doubts.includes(doubt))
  // Those that go by position come last, and always match.
  for (const selector of selectors.filter((one, index) => index < SELECTORS_TRIED || one.isPositional)) {
    const doubts = selector.isPositional ? [...lead.doubts, 'position' as const] : lead.doubts
    if (
      selector.isPositional &&
      found.some((one) => !one.doubts.includes('first') || one.doubts.includes('position'))
    )
      break
    if (lead.score + bonusOf(lead, selector, true) - costOf(doubts) < least) continue
    const isMatch = isSearched || selector.css === ':scope' || matchesOf(selector.css)[0] === element
    const candidate = isMatch && checked(lead, selector, wanted, search)
    if (candidate) found.push(candidate)
    if (found.filter(isSound).length === RULES_PER_LEAD) break
  }
  return found
}

/** Lets through so many places of each kind, so that a flood of one kind hides no other. */
function quota(most: number): { isSpent: (place: Place) => boolean; spend: (place: Place) => void } {
  const counts = new Map<Place['kind'], number>()
  return {
    isSpent: ({ kind }) => counts.get(kind) === most,
    spend: ({ kind }) => void counts.set(kind, (counts.get(kind) ?? 0) + 1),
  }
}

/** The most promising first. */
export function leadsFor(wanted: Wanted, search: Search): Lead[] {
  const mayHold = quickTest(wanted)
  const places = quota(PLACES_OF_A_KIND)
  const leads = search.places.flatMap((place) => {
    const found = !places.isSpent(place) && mayHold(place.text) ? leadsAt(place, wanted, search) : []
    if (found.length > 0) places.spend(place)
    return found
  })
  const promise = ({ place, score, doubts }: Lead): number =>
    score - costOf(doubts) + (isInMarkup(place) ? USUAL_SELECTOR : 0)
  return leads.toSorted((a, b) => promise(b) - promise(a))
}

/** Rules that read the wanted value, the best first. */
export function findCandidates(leads: Lead[], wanted: Wanted, search: Search): Candidate[] {
  const { scope } = search
  const known = new Map<string, Element[]>()
  const matchesOf = (css: string): Element[] =>
    known.get(css) ?? known.set(css, scope.kind === 'html' ? selectAll(css, scope.root) : []).get(css)!
  const tries = quota(LEADS_OF_A_KIND)
  const candidates: Candidate[][] = []
  for (const lead of leads) {
    if (tries.isSpent(lead.place)) continue
    tries.spend(lead.place)
    const best = Math.max(...candidates.flat().map(({ score }) => score))
    const found = candidatesOf(lead, wanted, search, best - MARGIN, matchesOf)
    if (found.length > 0 && candidates.push(found) === LEADS_KEPT) break
  }
  return candidates.flat().toSorted((a, b) => b.score - a.score)
}
