import { keyOf } from '../../keys.ts'
import { seriesKey } from '../../records/record.ts'

/** A record's state and host are indexed like fields. No real field has a control character in its name. */
export const STATE_FIELD = '\tstate'
export const HOST_FIELD = '\thost'

/** Stored: never change it. */
export function fieldKey(series: string, field: string): string {
  return keyOf(seriesKey(series), field)
}
