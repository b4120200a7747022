import type { ReactNode } from 'react'
import type { Tone } from './badge.tsx'
import { Icon, type IconName } from './icon.tsx'

export const TONE_ICONS: Record<Tone, IconName> = {
  neutral: 'info',
  info: 'info',
  good: 'check',
  warn: 'alert',
  bad: 'alert',
}

interface Props {
  tone: Tone
  title?: string
  action?: ReactNode
  /** A screen reader speaks it as it appears. */
  isAlert?: boolean
  children?: ReactNode
}

export function Notice({ tone, title, action, isAlert, children }: Props): ReactNode {
  return (
    <div className={`notice ${tone}`} role={isAlert ? 'alert' : undefined}>
      <Icon name={TONE_ICONS[tone]} />
      <div className="row apart">
        <div>
          {title && <strong>{title}</strong>}
          {children && <div>{children}</div>}
        </div>
        {action}
      </div>
    </div>
  )
}
