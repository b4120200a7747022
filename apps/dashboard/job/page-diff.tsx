import type { ReactNode } from 'react'
import type { DiffEntry, Page } from '../../client/index.ts'
import { Icon } from '../ui/icon.tsx'
import { valueText } from '../ui/value.tsx'
import { counted, percentChange } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'

const MOST_ENTRIES = 20
const MOST_CHARACTERS = 160
const LEAD_IN = 40

/** Long texts are cut near their first difference, or both sides could look alike. */
function excerpts({ before, after }: DiffEntry): string[] {
  const [old, fresh] = [valueText(before, [after]), valueText(after, [before])]
  let shared = 0
  while (shared < old.length && old[shared] === fresh[shared]) shared++
  const from = shared > MOST_CHARACTERS - LEAD_IN ? shared - LEAD_IN : 0
  return [old, fresh].map(
    (text) => (from > 0 ? '…' : '') + clipped(text.slice(from), MOST_CHARACTERS) || 'empty',
  )
}

function Entry({ entry, record }: { entry: DiffEntry; record: string }): ReactNode {
  const [before, after] = excerpts(entry)
  return (
    <div className="change">
      <span className="quiet">
        {record && `${clipped(record, 60)} · `}
        {entry.field}
      </span>
      <span>
        <del>{before}</del> <Icon name="arrow" />
        <span className="unseen">became</span> <ins>{after}</ins>{' '}
        <span className="quiet small">{percentChange(entry.before, entry.after)}</span>
      </span>
    </div>
  )
}

function summaryOf({ change, httpStatus, records }: Page): string {
  if (change === 'gone') return `It now answers ${httpStatus}.`
  if (change === 'changed') return 'Its content changed. Open the page to compare its versions.'
  const values = Object.values(records[0] ?? {})
    .map((value) => valueText(value, []))
    .filter(Boolean)
  return records.length > 1
    ? counted(records.length, 'record')
    : clipped(values.join(' · '), MOST_CHARACTERS) || 'First seen in this run.'
}

/** A page's fields, before and after. */
export function PageDiff({ page, hasKey }: { page: Page; hasKey: boolean }): ReactNode {
  if (page.diff.length === 0) return <span className="quiet">{summaryOf(page)}</span>
  const isListing = page.records.length > 1 || page.diff.some(({ record }) => record !== 0)
  function recordName({ record }: DiffEntry): string {
    if (hasKey) return valueText(record)
    return isListing ? `Record ${Number(record) + 1}` : ''
  }
  const rest = page.diff.length - MOST_ENTRIES
  return (
    <>
      {page.diff.slice(0, MOST_ENTRIES).map((entry, index) => (
        <Entry key={index} entry={entry} record={recordName(entry)} />
      ))}
      {rest > 0 && <span className="quiet">and {counted(rest, 'more change')}</span>}
    </>
  )
}
