import { type Address, slugWords } from './address.ts'
import { countShared, joinHashes, splitHashes } from './hashes.ts'
import type { Subject } from './subject.ts'

export type Likeness = 'same' | 'similar' | 'different' | 'unknown'

export function compareSubjects(last: Subject | null | undefined, now: Subject | null): Likeness {
  if (!last || !now) return 'unknown'
  if (countShared(splitHashes(last.codes), splitHashes(now.codes)) > 0) return 'same'
  const [before, after] = [splitHashes(last.name), splitHashes(now.name)]
  if (before.size === 0 || after.size === 0) return 'unknown'

  const codesDiffer = last.codes !== '' && now.codes !== ''
  const shared = countShared(before, after)
  if (shared === before.size && shared === after.size) return codesDiffer ? 'similar' : 'same'
  if (codesDiffer) return 'different'
  const isTranslated = last.language !== '' && now.language !== '' && last.language !== now.language
  if (isTranslated) return 'unknown'
  const oneHoldsTheOther = shared === Math.min(before.size, after.size)
  return oneHoldsTheOther || shared * 4 > before.size + after.size ? 'similar' : 'different'
}

/** The share of the slug's words that the page's name has. Null where there is too little to compare. */
export function slugShare(address: Address, subject: Subject | null): number | null {
  const slug = splitHashes(joinHashes(slugWords(address)))
  const name = splitHashes(subject?.name ?? '')
  return slug.size < 2 || name.size === 0 ? null : countShared(slug, name) / slug.size
}
