import type { ReactNode } from 'react'
import type { FieldValue } from '../../client/index.ts'
import { numberAmong } from '../words/numbers.ts'
import { clipped, webUrl } from '../words/urls.ts'
import { OutsideLink } from './outside-link.tsx'

const MOST_SHOWN = 160
const MOST_ON_HOVER = 2000

/** `others` are the values that it is shown beside. */
export function valueText(value: FieldValue | undefined, others?: unknown[]): string {
  if (typeof value === 'number' && others) return numberAmong(value, others)
  return Array.isArray(value) ? value.join(', ') : String(value ?? '')
}

export function Value({ value, others }: { value: FieldValue | undefined; others: unknown[] }): ReactNode {
  const text = valueText(value, others)
  if (text === '') {
    return (
      <span className="quiet" role="img" aria-label="empty">
        –
      </span>
    )
  }
  return (
    <span className="value" title={text.length > MOST_SHOWN ? clipped(text, MOST_ON_HOVER) : undefined}>
      {webUrl(text) ? <OutsideLink url={text} /> : clipped(text, MOST_SHOWN)}
    </span>
  )
}
