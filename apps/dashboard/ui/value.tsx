import type { ReactNode } from 'react'
import type { FieldValue } from '../../client/index.ts'
import { clipped, webUrl } from '../words/urls.ts'
import { OutsideLink } from './outside-link.tsx'

const MOST_SHOWN = 160
const MOST_ON_HOVER = 2000

export function valueText(value: FieldValue | undefined): string {
  return Array.isArray(value) ? value.join(', ') : String(value ?? '')
}

export function Value({ value }: { value: FieldValue | undefined }): ReactNode {
  const text = valueText(value)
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
