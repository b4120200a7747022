import { useId, type ComponentProps, type ReactNode } from 'react'

interface Labelled {
  label: string
  hint?: ReactNode
}

interface Typed extends Labelled {
  value: string
  onChange: (value: string) => void
  /** For URLs, selectors and the like: fixed width, and no spelling aids. */
  isCode?: boolean
}

type Native<Tag extends 'input' | 'textarea'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>

const CODE = { className: 'control mono', spellCheck: false, autoCapitalize: 'none', autoCorrect: 'off' }

function Field({ label, hint, children }: Labelled & { children: (tie: object) => ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: 'control', 'aria-describedby': hint ? `${id}hint` : undefined })}
      {hint && (
        <p id={`${id}hint`} className="quiet small">
          {hint}
        </p>
      )}
    </div>
  )
}

export function TextInput({ label, hint, isCode, onChange, ...rest }: Typed & Native<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(tie) => (
        <input {...tie} {...(isCode && CODE)} {...rest} onChange={({ target }) => onChange(target.value)} />
      )}
    </Field>
  )
}

export function TextArea({ label, hint, isCode, onChange, ...rest }: Typed & Native<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(tie) => (
        <textarea
          {...tie}
          {...(isCode && CODE)}
          {...rest}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  )
}

interface SelectProps<Value extends string> extends Labelled {
  value: Value
  options: Record<Value, string>
  onChange: (value: Value) => void
}

export function Select<Value extends string>({
  label,
  hint,
  value,
  options,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(tie) => (
        <select {...tie} value={value} onChange={({ target }) => onChange(target.value as Value)}>
          {Object.entries<string>(options).map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

interface CheckboxProps extends Labelled {
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, checked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      <span>
        {label}
        {hint && <span className="quiet small">{hint}</span>}
      </span>
    </label>
  )
}
