import type { ReactNode } from 'react'
import { WatchAlerts } from '../alerts/watch-alerts.tsx'
import { WatchChanges } from '../changes/watch-changes.tsx'
import { WatchRecords } from '../records/watch-records.tsx'
import { api } from '../service/client.ts'
import { CALM_MS, useLoad } from '../service/queries.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { watchLink } from '../watches/watch-links.ts'

const TABS = [
  { name: 'records', label: 'Records', View: WatchRecords },
  { name: 'changes', label: 'Changes', View: WatchChanges },
  { name: 'alerts', label: 'Alerts', View: WatchAlerts },
]

export function WatchScreen({ name, tab }: { name: string; tab?: string }): ReactNode {
  const query = useLoad(
    ['series', name],
    (signal) => api().call('getSeries', { path: { series: name }, signal }),
    {
      poll: () => CALM_MS,
    },
  )
  const current = TABS.find((each) => each.name === tab) ?? TABS[0]!
  const links = TABS.map((each) => ({ ...each, link: watchLink(name, each.name) }))
  return (
    <Loaded query={query}>
      {(series) => (
        <>
          <Heading title={name} />
          <Tabs label="Watch" tabs={links} current={current.name} />
          <current.View series={series} />
        </>
      )}
    </Loaded>
  )
}
