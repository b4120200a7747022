import { keyOf } from '../keys.ts'
import type { HostPolicy } from '../politeness/policy.ts'
import { RequestError } from '../request-error.ts'

/** The tags that an edit was made from, `*` for any. Undefined where the caller sets no condition. */
export type ExpectedTags = string[] | '*' | undefined

export function scheduleTag({ id, revision }: { id: string; revision: number }): string {
  return keyOf(id, String(revision))
}

export function policyTag(policy: HostPolicy): string {
  return keyOf(JSON.stringify(policy))
}

/** Call it while the row is locked. */
export function checkTag(thing: string, tag: string, expected: ExpectedTags): void {
  if (expected === undefined || expected === '*' || expected.includes(tag)) return
  throw new RequestError(
    'stale',
    `The ${thing} has been edited since the ETag in If-Match was read. Read it again, and repeat your change.`,
  )
}
