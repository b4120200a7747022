import type { ReactNode } from 'react'
import type { FieldRecord } from '../../client/index.ts'
import { isMoney } from '../charts/steps.ts'
import type { Tone } from '../ui/badge.tsx'
import { Value, valueText } from '../ui/value.tsx'
import { clipped } from '../words/urls.ts'
import { fieldOf, inWords } from './record-words.ts'

/** schema.org's names, which the product preset gives. */
export const STOCK_TONES = new Map<string, Tone>([
  ['InStock', 'good'],
  ['OutOfStock', 'bad'],
  ['LimitedAvailability', 'warn'],
  ['PreOrder', 'info'],
  ['BackOrder', 'warn'],
  ['InStoreOnly', 'warn'],
  ['OnlineOnly', 'good'],
  ['Discontinued', 'bad'],
])

interface Props {
  field: string
  fields: FieldRecord
  /** The values that it is shown beside. */
  others?: unknown[]
}

/** A field, with a price's currency and stock in words. */
export function FieldCell({ field, fields, others = [] }: Props): ReactNode {
  const value = fieldOf(fields, field)
  if (isMoney(field) && typeof value === 'number') {
    return (
      <span className="nowrap">
        <strong>{valueText(value, others)}</strong>{' '}
        <span className="quiet small">{clipped(valueText(fields.currency), 10)}</span>
      </span>
    )
  }
  const tone = field === 'availability' && STOCK_TONES.get(valueText(value))
  if (tone) return <span className={`stock nowrap ${tone}`}>{inWords(valueText(value))}</span>
  return <Value value={value} others={others} />
}
