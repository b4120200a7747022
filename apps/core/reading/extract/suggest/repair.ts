import { isTag } from 'domhandler'
import { selectAll } from '../../html/select.ts'
import { extractProblem } from '../check.ts'
import { asRule, attemptsOf } from '../fields.ts'
import { openPage, type ExtractSource, type Page, type Scope } from '../page.ts'
import { fieldsReader } from '../read-fields.ts'
import { extractRecords, withoutOmitted } from '../records.ts'
import type { ExtractRules, FieldRule, FieldValue } from '../rules.ts'
import { pageScope, parentScope, scopesOf, textOf } from '../scopes.ts'
import { findCandidates, leadsFor, readRule, type Candidate } from './candidates.ts'
import { inWords, type Doubt } from './doubts.ts'
import { priceDoubtsAt, type Search } from './leads.ts'
import { findEach, recordsAt, type GoodRecord } from './listing.ts'
import { isPriceField } from './meaning.ts'
import type { Place } from './place.ts'
import { placesIn } from './places.ts'
import { fitOf, wantedFor, type Wanted } from './wanted.ts'

export interface Repair {
  rule: FieldRule
  /** Only where the listing's `each` has to change too. */
  each?: string
  checkedPages: number
  matchedPages: number
  checkedRecords: number
  matchedRecords: number
  doubts: string[]
}

export type RepairOutcome = { kind: 'found'; repair: Repair } | { kind: 'too_few' | 'no_rule' }

/** `isLost`: the job's `each` matches nothing on the page. */
interface Sample {
  page: Page
  records: GoodRecord[]
  isLost: boolean
}

/** A record whose field is now empty or, with `isIntact`, one that the job's rule still reads. */
interface Case {
  page: Page
  scope: Scope
  wanted: Wanted
  own: string[]
  isIntact: boolean
}

/** A candidate, with what it reads for each case and the cases whose last good value that is. */
interface Trial extends Candidate {
  reads: FieldValue[]
  matched: Case[]
}

/** Rules are looked for at this many records, and checked at all. */
const SEARCHED = 5
const MOST_RULES = 60
/** A rule with one of these doubts may fit more of the last good values, and still read the wrong price. */
const OTHER_PRICES = new Set<Doubt>(['regular', 'unit', 'cents'])

function isFilled(value: FieldValue | undefined): value is NonNullable<FieldValue> {
  return [value ?? []].flat().length > 0
}

function wantedOf(field: string, value: NonNullable<FieldValue>, rules: ExtractRules, page: Page): Wanted {
  const rule = rules.fields?.[field]
  const values = [value].flat()
  // A preset's field has no rule to take the type from.
  const { type = 'text' } =
    (rule === undefined ? wantedFor(field, value, page)[0] : attemptsOf(rule)[0]) ?? {}
  const isText = rule === undefined && type === 'number' && typeof values[0] === 'string'
  return { field, type: isText ? 'text' : type, all: Array.isArray(value), values }
}

function casesOn({ page, records, isLost }: Sample, field: string, rules: ExtractRules): Case[] {
  const scopes = scopesOf(page.source, rules.each)
  const now = isLost ? [] : extractRecords(page.source, { ...rules, omit: undefined }).records
  const read = fieldsReader(rules.fields ?? {}, page)
  const known = rules.each === undefined ? null : recordsAt(scopes, records, { page, key: rules.key, read })
  return scopes.flatMap((scope, index): Case[] => {
    const last = known ? known.get(scope) : records[0]
    const current = now[index]?.[field]
    const value = isFilled(current) ? current : last?.fields[field]
    if (!last || !isFilled(value)) return []
    const own = Object.values(last.fields)
      .flatMap((one) => one ?? [])
      .map(String)
    return [{ page, scope, wanted: wantedOf(field, value, rules, page), own, isIntact: isFilled(current) }]
  })
}

function scopeFor({ page, scope }: Case, from: FieldRule['from']): Scope {
  return from === 'page' ? pageScope(page.source) : from === 'parent' ? parentScope(scope) : scope
}

/** Why what the rule reads from this record's markup may not be the price to pay. A path has the same names on each page. */
function priceDoubtsOf(rule: FieldRule, one: Case): Doubt[] {
  const { page, wanted } = one
  const { css, attr, json, from } = rule
  const scope = scopeFor(one, from)
  const mayBePrice = wanted.type === 'number' || isPriceField(wanted.field)
  if (!mayBePrice || css === undefined || json !== undefined || scope.kind !== 'html') return []
  const inElement = { ...rule, css: ':scope', from: undefined, or: undefined }
  for (const element of css === ':scope' ? [scope.root].filter(isTag) : selectAll(css, scope.root)) {
    const within: Scope = { kind: 'html', root: element }
    const read = readRule(inElement, page, within)
    if (!isFilled(read)) continue
    const text = attr ? '' : textOf(within, page.source)
    const place: Place = {
      kind: attr ? 'attribute' : 'shown',
      text,
      source: { attr },
      element,
      names: attr ?? '',
    }
    return priceDoubtsAt(place, { ...wanted, values: [read].flat() }, { page, scope })
  }
  return []
}

function candidatesAt(
  one: Case,
  from: FieldRule['from'],
  doubtsElsewhere: Search['doubtsElsewhere'],
): Candidate[] {
  const { page, wanted, own } = one
  const scope = scopeFor(one, from)
  const search = {
    page,
    scope,
    places: placesIn(scope, page, String(wanted.values[0]).length),
    own,
    doubtsElsewhere,
  }
  const leads = leadsFor(wanted, search).filter(({ doubts }) => !doubts.includes('former'))
  return findCandidates(leads, wanted, search)
}

function isMatch(read: FieldValue | undefined, wanted: Wanted): boolean {
  return (fitOf(read, wanted) ?? 'more') !== 'more'
}

function matchedBy(rule: FieldRule, cases: Case[]): Case[] {
  return cases.filter(({ page, scope, wanted }) => isMatch(readRule(rule, page, scope), wanted))
}

function countValues(cases: Case[]): number {
  return new Set(cases.map(({ wanted }) => JSON.stringify(wanted.values))).size
}

function countPages(cases: Case[]): number {
  return new Set(cases.map(({ page }) => page)).size
}

/** Values change, so half of them suffice. */
function isEnough(matched: Case[], cases: Case[]): boolean {
  return matched.length >= Math.max(2, cases.length / 2)
}

/** A text that is the same on every page, such as a banner, proves nothing by fitting some of them. */
function isProven({ isNamed, doubts, matched }: Trial, cases: Case[]): boolean {
  if (!isEnough(matched, cases)) return false
  if (countValues(matched) > 1) return true
  return matched.length === cases.length ? !doubts.includes('chance') : isNamed && matched.length > 2
}

/** The rules found at a few records, each tried on all. The best by score come first. */
function trialsOn(cases: Case[], from: FieldRule['from']): Trial[] {
  const known = new Map<string, Doubt[]>()
  const doubtsOf = (rule: FieldRule): Doubt[] => {
    const key = JSON.stringify(rule)
    if (!known.has(key))
      known.set(key, [...new Set(cases.flatMap((one) => priceDoubtsOf({ ...rule, from }, one)))])
    return known.get(key)!
  }
  const step = Math.ceil(cases.length / SEARCHED)
  const candidates = cases
    .filter((_, index) => index % step === 0)
    .flatMap((one) => candidatesAt(one, from, doubtsOf))
  const distinct = new Map(
    candidates.toSorted((a, b) => a.score - b.score).map((one) => [JSON.stringify(one.rule), one]),
  )
  return [...distinct.values()]
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MOST_RULES)
    .map((candidate): Trial => {
      const rule = { ...candidate.rule, from }
      const reads = cases.map(({ page, scope }) => readRule(rule, page, scope))
      const matched = cases.filter(({ wanted }, index) => isMatch(reads[index], wanted))
      return {
        ...candidate,
        rule,

        reads,
        matched,
      }
    })
}

function readsOtherPrice({ doubts }: Trial): boolean {
  return doubts.some((doubt) => OTHER_PRICES.has(doubt))
}

/** A regular price is a former one on a page that asks a lower price. */
function isUndercut({ doubts, reads }: Trial, trials: Trial[]): boolean {
  const isLower = (read: FieldValue, index: number): boolean =>
    typeof read === 'number' && read > 0 && read < Number(reads[index])
  return (
    doubts.includes('regular') &&
    trials.some((other) => other.isNamed && other.doubts.length === 0 && other.reads.some(isLower))
  )
}

function disagree(one: Trial, other: Trial, cases: Case[]): boolean {
  return cases.some(({ wanted }, index) => {
    const [a, b] = [one.reads[index], other.reads[index]]
    return isFilled(a) && isFilled(b) && !isMatch(a, { ...wanted, values: [b].flat() })
  })
}

/** The rule that reads the most last good values. A price to pay comes before any other price. */
function bestRule(cases: Case[], from: FieldRule['from']): { rule: FieldRule; doubts: Doubt[] } | null {
  const trials = trialsOn(cases, from)
  const proven = trials.filter((one) => isProven(one, cases))
  const [best] = proven
    .filter((one) => !isUndercut(one, trials))
    .toSorted(
      (a, b) =>
        Number(readsOtherPrice(a)) - Number(readsOtherPrice(b)) || b.matched.length - a.matched.length,
    )
  if (!best) return null
  const doubts = [...best.doubts]
  if (countValues(best.matched) === 1 && !best.isNamed) doubts.push('constant')
  if (proven.some((other) => disagree(best, other, cases))) doubts.push('disputed')
  if (!best.reads.every(isFilled)) doubts.push('gaps')
  return { rule: best.rule, doubts }
}

/** The old rule, with the new one as its last alternative. */
function chained(old: string | FieldRule, added: FieldRule): FieldRule {
  const { or, ...rule } = asRule(old)
  return { ...rule, or: or === undefined ? added : chained(or, added) }
}

/** A rule for the emptied records that also reads the intact ones as before. */
function ruleFor(
  field: string,
  rules: ExtractRules,
  cases: Case[],
  intact: Case[],
): ReturnType<typeof bestRule> {
  const old = rules.fields?.[field]
  const { min, max, from, schema, meta } = asRule(old ?? {})
  // It may be only `each` that had to change.
  if (old !== undefined && isEnough(matchedBy(asRule(old), cases), cases)) {
    const doubts = cases.flatMap((one) => priceDoubtsOf(asRule(old), one))
    if (!doubts.includes('former')) return { rule: asRule(old), doubts }
  }
  const best = bestRule(cases, from ?? (rules.each !== undefined && (schema ?? meta) ? 'page' : undefined))
  if (!best) return null
  if (matchedBy(best.rule, intact).length === intact.length)
    return { ...best, rule: { ...best.rule, min, max } }
  if (old === undefined) return null
  const inheritsAttr = best.rule.css !== undefined && attemptsOf(old).some(({ attr }) => attr)
  return { ...best, rule: chained(old, { ...(inheritsAttr && { attr: '' }), ...best.rule }) }
}

/** A rule that finds the records' last good values of a field in the pages as they are now. */
export function findRepair(
  samples: { source: ExtractSource; records: GoodRecord[] }[],
  field: string,
  given: ExtractRules,
): RepairOutcome {
  const pages = samples.map(({ source, records }) => ({
    page: openPage(withoutOmitted(source, given), given.locale),
    records,
    isLost: scopesOf(source, given.each).length === 0,
  }))
  const lost = pages.filter(({ isLost }) => isLost)
  const added = lost[0] && findEach(lost[0].page, lost[0].records, given.key)
  // Pages that still have the old design keep their entries.
  const isMixed = lost.length < pages.length && lost[0]?.page.source.kind === 'html'
  const each = added && isMixed ? `${given.each}, ${added}` : added
  const rules = { ...given, each: each ?? given.each }
  const known = pages.flatMap((sample) => casesOn(sample, field, rules))
  const cases = known.filter(({ isIntact }) => !isIntact)
  if (cases.length < 2) return { kind: lost.length > 0 && !each ? 'no_rule' : 'too_few' }

  const found = ruleFor(
    field,
    rules,
    cases,
    known.filter(({ isIntact }) => isIntact),
  )
  const matched = found ? matchedBy(found.rule, cases) : []
  if (
    !found ||
    !isEnough(matched, cases) ||
    extractProblem({ each: rules.each, fields: { [field]: found.rule } })
  )
    return { kind: 'no_rule' }
  const repair = {
    rule: found.rule,
    each,
    checkedPages: countPages(cases),
    matchedPages: countPages(matched),
    checkedRecords: cases.length,
    matchedRecords: matched.length,
    doubts: inWords(found.doubts),
  }
  return { kind: 'found', repair }
}
