import { useId, type ReactNode } from 'react'

interface Props<Value extends string> {
  label: string
  value: Value
  options: Record<Value, [title: string, hint: string]>
  onChange: (value: Value) => void
}

export function Choices<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  const name = useId()
  return (
    <div className="choices" role="radiogroup" aria-label={label}>
      {Object.entries<[string, string]>(options).map(([option, [title, hint]]) => (
        <label key={option} className="choice">
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option as Value)}
          />
          <span>
            <strong>{title}</strong>
            <span className="quiet small">{hint}</span>
          </span>
        </label>
      ))}
    </div>
  )
}
