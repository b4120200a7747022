import type { ReactNode } from 'react'

interface Props<Value extends string> {
  label: string
  value: Value
  options: Record<Value, string>
  onChange: (value: Value) => void
}

export function Chips<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <div className="chips" role="group" aria-label={label}>
      {Object.entries<string>(options).map(([option, words]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option as Value)}
        >
          {words}
        </button>
      ))}
    </div>
  )
}
