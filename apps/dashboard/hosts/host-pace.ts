import type { Host } from '../../client/index.ts'
import { CALM_MS } from '../service/queries.ts'

/** Whether a request is likely before a slow poll would look again. */
export function isDueSoon({ nextRequestAt }: Pick<Host, 'nextRequestAt'>): boolean {
  return nextRequestAt !== null && Date.parse(nextRequestAt) < Date.now() + CALM_MS
}
