import type { ReactNode } from 'react'

interface Props {
  label: string
  value: string
  onChange: (value: string) => void
}

export function SearchBox({ label, value, onChange }: Props): ReactNode {
  return (
    <input
      type="search"
      className="control"
      size={28}
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  )
}
