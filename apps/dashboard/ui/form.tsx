import type { KeyboardEvent, MouseEvent, ReactNode } from 'react'
import { LastError } from './form-errors.tsx'

interface Props {
  onSubmit: () => void
  /** For a long form that starts something: Enter in a box must not send it half written. */
  ignoresEnter?: boolean
  /** Why it was not saved. A `FormError` stands beside its control, and any other where `FormFailure` is. */
  error?: Error | null
  children: ReactNode
}

function holdEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault()
}

function holdSecondClick({ detail: clicks, target, nativeEvent }: MouseEvent): void {
  if (clicks > 1 && (target as Element).closest('button')?.type === 'submit') nativeEvent.preventDefault()
}

export function Form({ onSubmit, ignoresEnter, error = null, children }: Props): ReactNode {
  return (
    <form
      className="stack"
      onKeyDown={ignoresEnter ? holdEnter : undefined}
      onClick={holdSecondClick}
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      <LastError value={error}>{children}</LastError>
    </form>
  )
}
