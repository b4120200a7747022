import type { ReactNode } from 'react'
import type { FieldChange } from '../../client/index.ts'
import { fieldTitle } from '../records/record-words.ts'
import { Icon } from '../ui/icon.tsx'
import { valueText } from '../ui/value.tsx'
import { excerpts } from './change-words.ts'
import './changes.css'

interface Props {
  entry: FieldChange
  percent: string | null
}

export function BeforeAndAfter({ entry, percent }: Props): ReactNode {
  const [before, after] = excerpts(entry)
  return (
    <span className="before-and-after">
      <del>{before}</del> <Icon name="arrow" />
      <span className="unseen">became</span>{' '}
      <ins className={valueText(entry.after) === '' ? 'emptied' : undefined}>{after}</ins>{' '}
      {percent && <span className="quiet small nowrap">{percent}</span>}
    </span>
  )
}

export function FieldChangeLine({ label, entry, percent }: Props & { label?: string }): ReactNode {
  return (
    <div className="change">
      <span className="quiet">{label ?? fieldTitle(entry.field)}</span>
      <BeforeAndAfter entry={entry} percent={percent} />
    </div>
  )
}
