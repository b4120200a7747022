import { useId, type ComponentProps, type ReactNode } from 'react'
import { ErrorText, useErrorAt } from './form-errors.tsx'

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

function Field({
  label,
  hint,
  value,
  children,
}: Labelled & { value: string; children: (tie: object) => ReactNode }): ReactNode {
  const id = useId()
  const message = useErrorAt(label, value)
  const described = [message && `${id}error`, hint && `${id}hint`].filter(Boolean).join(' ')
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        className: 'control',
        'aria-describedby': described || undefined,
        'aria-invalid': message ? true : undefined,
      })}
      <ErrorText id={`${id}error`} message={message} />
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
    <Field label={label} hint={hint} value={rest.value}>
      {(tie) => (
        <input {...tie} {...(isCode && CODE)} {...rest} onChange={({ target }) => onChange(target.value)} />
      )}
    </Field>
  )
}

export function TextArea({ label, hint, isCode, onChange, ...rest }: Typed & Native<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint} value={rest.value}>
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
    <Field label={label} hint={hint} value={value}>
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
  const message = useErrorAt(label, checked)
  return (
    <div>
      <label className="check">
        <input
          type="checkbox"
          checked={checked}
          aria-invalid={message ? true : undefined}
          onChange={({ target }) => onChange(target.checked)}
        />
        <span>
          {label}
          {hint && <span className="quiet small">{hint}</span>}
        </span>
      </label>
      <ErrorText message={message} />
    </div>
  )
}
