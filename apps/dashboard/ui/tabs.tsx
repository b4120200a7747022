import type { ReactNode } from 'react'
import { whole } from '../words/numbers.ts'

export interface TabLink {
  name: string
  label: string
  link: string
  count?: number
}

export function Tabs({
  label,
  tabs,
  current,
}: {
  label: string
  tabs: TabLink[]
  current: string
}): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ name, label, link, count = 0 }) => (
        <a key={name} href={link} aria-current={name === current ? 'page' : undefined}>
          {label} {count > 0 && <span className="count">{whole(count)}</span>}
        </a>
      ))}
    </nav>
  )
}
