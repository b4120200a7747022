import type { ReactNode } from 'react'
import { Tabs } from '../ui/tabs.tsx'
import { linkTo } from './route.ts'

const TABS = Object.entries({ report: 'Report', erasure: 'Erasure', robots: 'robots.txt' }).map(
  ([name, label]) => ({ name, label, link: linkTo([name]) }),
)

/** The screens that share one entry of the menu. */
export function Compliance({ current, children }: { current: string; children: ReactNode }): ReactNode {
  return (
    <>
      <div className="screen-only">
        <Tabs label="Compliance" tabs={TABS} current={current} />
      </div>
      {children}
    </>
  )
}
