import { createContext, use, useEffect, useRef, useState, type ReactNode } from 'react'
import { FormError } from '../words/errors.ts'
import { Failure } from './failure.tsx'

export const LastError = createContext<Error | null>(null)

/** Names a part of a form whose labels also stand in other parts, such as "Search 2". */
export const Part = createContext<string | undefined>(undefined)

/** The form's error, if it is about the control with this label. It goes once the control is changed. */
export function useErrorAt(label: string | undefined, value?: unknown): string | undefined {
  const error = use(LastError)
  const part = use(Part)
  const [refused, setRefused] = useState({ error, value })
  if (refused.error !== error) setRefused({ error, value })
  const isHere = error instanceof FormError && error.place.label === label && error.place.part === part
  return isHere && refused.value === value ? error.message : undefined
}

export function ErrorText({ id, message }: { id?: string; message?: string }): ReactNode {
  if (!message) return null
  return (
    <p id={id} className="error-text" role="alert" tabIndex={-1} data-form-error>
      {message}
    </p>
  )
}

/** An error about the `Part` that it stands in, and about no one control of it. */
export function PartError(): ReactNode {
  return <ErrorText message={useErrorAt(undefined)} />
}

function reveal(element: HTMLElement): void {
  for (let at: Element | null = element; at; at = at.parentElement)
    if (at instanceof HTMLDetailsElement) at.open = true
  element.focus({ preventScroll: true })
  element.scrollIntoView({ block: 'center' })
}

/** Moves the focus to the form's error, and shows it here if no control does. */
export function FormFailure(): ReactNode {
  const error = use(LastError)
  const box = useRef<HTMLDivElement>(null)
  const [unplaced, setUnplaced] = useState<Error | null>(null)
  useEffect(() => {
    const text = box.current!.closest('form')!.querySelector<HTMLElement>('[data-form-error]')
    if (!text) return setUnplaced(error)
    reveal(
      text.previousElementSibling?.matches('.control') ? (text.previousElementSibling as HTMLElement) : text,
    )
  }, [error])
  useEffect(() => {
    if (unplaced) reveal(box.current!)
  }, [unplaced])
  return (
    <div ref={box} className="form-failure" tabIndex={-1}>
      <Failure error={unplaced === error ? error : null} />
    </div>
  )
}
