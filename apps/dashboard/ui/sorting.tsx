import type { ReactNode } from 'react'
import { Select } from './fields.tsx'
import { Icon } from './icon.tsx'

/** An order as the API writes it: `price`, `-price`, or empty for the list's own. */
export interface Sorting {
  value: string
  onChange: (value: string) => void
}

export function ariaSort(sorting?: Sorting, sortKey?: string): 'ascending' | 'descending' | undefined {
  if (!sorting || !sortKey) return undefined
  if (sorting.value === sortKey) return 'ascending'
  return sorting.value === `-${sortKey}` ? 'descending' : undefined
}

export function SortButton({
  sorting,
  sortKey,
  title,
}: {
  sorting: Sorting
  sortKey: string
  title: string
}): ReactNode {
  const next = sorting.value === sortKey ? `-${sortKey}` : sortKey
  return (
    <button type="button" className="sort" onClick={() => sorting.onChange(next)}>
      {title}
      <Icon name="arrow" />
    </button>
  )
}

/** For a phone, where a table has no headers. */
export function SortSelect({
  sorting,
  columns,
}: {
  sorting: Sorting
  columns: { title: string; sortKey?: string }[]
}): ReactNode {
  const options: Record<string, string> = { '': 'Usual order' }
  for (const { title, sortKey } of columns) {
    if (!sortKey) continue
    options[sortKey] = `${title}, ascending`
    options[`-${sortKey}`] = `${title}, descending`
  }
  return (
    <div className="sort-select">
      <Select label="Sort by" options={options} {...sorting} />
    </div>
  )
}
