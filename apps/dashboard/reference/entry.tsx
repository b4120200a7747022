import { useEffect, useState, type ReactNode } from 'react'
import { useHash } from '../shell/route.ts'

/** A line that opens, also when a link leads to it. */
export function Entry({
  id,
  summary,
  children,
}: {
  id: string
  summary: ReactNode
  children: ReactNode
}): ReactNode {
  const isTarget = useHash() === id
  const [isOpen, setOpen] = useState(isTarget)
  useEffect(() => {
    if (!isTarget) return
    setOpen(true)
    document.getElementById(id)?.scrollIntoView()
  }, [id, isTarget])
  return (
    <details
      id={id}
      className="entry"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{summary}</summary>
      {isOpen && <div className="body stack">{children}</div>}
    </details>
  )
}
