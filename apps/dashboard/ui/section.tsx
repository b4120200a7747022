import { useEffect, useRef, type ReactNode } from 'react'
import './section.css'

interface Props {
  title: string
  /** What is set inside, in a few words. Empty while nothing is. */
  summary?: ReactNode
  /** Opens it. The user can still close it, and only the user does. */
  isOpen?: boolean
  children: ReactNode
}

const ERRORS = '[role="alert"], [aria-invalid="true"]'

/** A part of a form that can be closed without hiding what applies or what is wrong. */
export function Section({ title, summary, isOpen, children }: Props): ReactNode {
  const details = useRef<HTMLDetailsElement>(null)
  useEffect(() => {
    if (isOpen) details.current!.open = true
  }, [isOpen])
  useEffect(() => {
    const element = details.current!
    const body = element.lastElementChild!
    const showErrors = (): void => {
      if (body.querySelector(ERRORS)) element.open = true
    }
    const observer = new MutationObserver(showErrors)
    observer.observe(body, { subtree: true, childList: true, attributeFilter: ['aria-invalid'] })
    showErrors()
    return () => observer.disconnect()
  }, [])
  return (
    // The browser can point at an invalid control only if that is shown.
    <details ref={details} className="section" onInvalidCapture={() => (details.current!.open = true)}>
      <summary>
        {title}
        {summary && <span className="quiet"> {summary}</span>}
      </summary>
      <div className="stack">{children}</div>
    </details>
  )
}
