import type { ReactNode } from 'react'
import { Icon, type IconName } from './icon.tsx'

interface Props {
  icon?: IconName
  title: string
  actions?: ReactNode
  children?: ReactNode
}

export function Empty({ icon = 'list', title, actions, children }: Props): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p className="quiet">{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  )
}
