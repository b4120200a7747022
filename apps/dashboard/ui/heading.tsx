import type { ReactNode } from 'react'
import { Icon } from './icon.tsx'
import { useTitle } from './use-title.ts'

interface Props {
  title: string
  back?: { label: string; link: string }
  badge?: ReactNode
  actions?: ReactNode
  children?: ReactNode
}

export function Heading({ title, back, badge, actions, children }: Props): ReactNode {
  useTitle(title)
  return (
    <div className="heading stack tight">
      {back && (
        <a className="back small" href={back.link}>
          <Icon name="back" />
          {back.label}
        </a>
      )}
      <div className="row apart">
        <div className="stack tight">
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {children && <p className="quiet">{children}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
    </div>
  )
}
