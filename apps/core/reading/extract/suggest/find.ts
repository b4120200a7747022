import type { FieldRule } from '../rules.ts'
import { findCandidates, leadsFor, type Candidate } from './candidates.ts'
import { inWords } from './doubts.ts'
import type { Lead, Search } from './leads.ts'
import { wantedFor, type Example, type Wanted } from './wanted.ts'

export interface Found {
  wanted: Wanted
  leads: Lead[]
  candidates: Candidate[]
}

/** Another rule that reads the example. */
export interface Alternative {
  rule: FieldRule
  doubts: string[]
}

const MOST_ALTERNATIVES = 3

/** The rules for the likeliest way to take the example that has any. */
export function find(field: string, example: Example, search: Search): Found | null {
  for (const wanted of wantedFor(field, example, search.page)) {
    const leads = leadsFor(wanted, search)
    const candidates = findCandidates(leads, wanted, search)
    if (candidates.length > 0) return { wanted, leads, candidates }
  }
  return null
}

/** The runners-up. Those that read another place than a better one come first, since they are a real choice. */
export function alternativesIn(candidates: Candidate[]): Alternative[] {
  const firstAtPlace = candidates.filter(
    (one, index) => candidates.findIndex(({ place }) => place === one.place) === index,
  )
  const byRule = new Map([...firstAtPlace, ...candidates].map((one) => [JSON.stringify(one.rule), one]))
  return [...byRule.values()]
    .slice(1, 1 + MOST_ALTERNATIVES)
    .map(({ rule, doubts }) => ({ rule, doubts: inWords(doubts) }))
}
