import type { AlertTrialResult } from '../../client/index.ts'
import { counted } from '../words/numbers.ts'
import { moment } from '../words/times.ts'

/** What a trial found, and how far it looked. */
export function trialWords({
  items,
  checked,
  checkedBackTo,
  nextCursor,
}: AlertTrialResult): [string, string] {
  const isWhole = nextCursor === null
  if (isWhole && checked === 0) {
    return [
      'There is no past to try it on yet.',
      'The watch has no change of the kind that this alert is about. What a first run finds does not count.',
    ]
  }
  const reach = `${counted(checked, 'change')}${checkedBackTo ? `, back to ${moment(checkedBackTo)}` : ''}`
  const looked = isWhole
    ? `It was tried on the whole stored past: ${reach}. Nothing was sent.`
    : `It was tried on ${reach}. Older changes were not looked at. Nothing was sent.`
  if (items.length === 0)
    return [isWhole ? 'It would not have fired.' : 'Nothing would have fired it so far.', looked]
  return [`It would have fired for ${isWhole ? '' : 'at least '}${counted(items.length, 'change')}.`, looked]
}
