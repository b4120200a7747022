import type { ReactNode } from 'react'

interface Props {
  title?: string
  note?: ReactNode
  /** Controls for the header. */
  tools?: ReactNode
  /** Without padding, for a table. */
  isFlush?: boolean
  children: ReactNode
}

export function Card({ title, note, tools, isFlush, children }: Props): ReactNode {
  return (
    <section className={isFlush ? 'card flush' : 'card'}>
      {(title || tools) && (
        <header className="row apart">
          {title && (
            <div>
              <h2>{title}</h2>
              {note && <p className="quiet small">{note}</p>}
            </div>
          )}
          {tools}
        </header>
      )}
      {isFlush ? children : <div className="body stack">{children}</div>}
    </section>
  )
}
