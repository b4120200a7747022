import type { ExtractRules } from '../extract/rules.ts'
import type { Address } from './address.ts'
import type { Likeness } from './likeness.ts'
import type { Subject } from './subject.ts'

export interface SeenPage {
  finalUrl: string
  subject: Subject | null
}

export type Judgement =
  | { kind: 'same' }
  /** Read as usual, with this warning. */
  | { kind: 'unsure'; code: 'redirected' | 'maybe_gone'; message: string }
  /** A redirect to a different product or posting. Its values are withheld, and the baseline stays. */
  | { kind: 'another'; message: string }
  | { kind: 'not_found'; message: string }
  /** A failure that moves no baseline. */
  | { kind: 'maintenance' | 'consent_required'; message: string }

/** All that is known of one fetch. */
export interface Evidence {
  asked: Address
  landed: Address
  /** It landed elsewhere, by more than a scheme, a host, a slash or a locale. */
  hasMoved: boolean
  now: Subject | null
  last: SeenPage | null
  likeness: Likeness
  rules: ExtractRules | undefined
}

export const SAME: Judgement = { kind: 'same' }

/** These presets, without `each`, take the page for one product or posting, whatever it is. */
export function expectsOneItem(rules: ExtractRules | undefined): boolean {
  return (rules?.preset === 'product' || rules?.preset === 'jobPosting') && rules.each === undefined
}
