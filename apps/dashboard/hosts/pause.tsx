import type { ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { duration } from '../words/numbers.ts'
import { waitWords } from '../words/reasons.ts'
import './hosts.css'

/** A pause, with what decides it. */
export function Pause({
  of: { delayMs, delayReason },
}: {
  of: Pick<Host, 'delayMs' | 'delayReason'>
}): ReactNode {
  return (
    <span className="nowrap">
      {duration(delayMs)} <span className="beneath quiet small">{waitWords(delayReason)}</span>
    </span>
  )
}
