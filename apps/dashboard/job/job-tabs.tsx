import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { changeTotal } from '../jobs/change-counts.ts'
import { hasFields, jobLink } from '../jobs/job-facts.ts'
import { Tabs } from '../ui/tabs.tsx'
import { ChangesTab } from './changes-tab.tsx'
import { ConductTab } from './conduct-tab.tsx'
import { FieldsTab } from './fields-tab.tsx'
import { HostsTab } from './hosts-tab.tsx'
import { MissedTab } from './missed-tab.tsx'
import { OptionsTab } from './options-tab.tsx'
import { PagesTab } from './pages-tab.tsx'
import { RecordsTab } from './records-tab.tsx'
import { RequestsTab } from './requests-tab.tsx'

interface Tab {
  name: string
  label: string
  View: (props: { job: Job }) => ReactNode
  count?: (job: Job) => number
  needsFields?: boolean
}

const TABS: Tab[] = [
  { name: 'records', label: 'Records', View: RecordsTab, needsFields: true },
  { name: 'pages', label: 'Pages', View: PagesTab },
  { name: 'changes', label: 'Changes', View: ChangesTab, count: changeTotal },
  {
    name: 'missed',
    label: 'Skipped and failed',
    View: MissedTab,
    count: ({ counts }) => counts.skipped + counts.failed,
  },
  { name: 'fields', label: 'Field health', View: FieldsTab, needsFields: true },
  { name: 'hosts', label: 'Hosts', View: HostsTab },
  { name: 'requests', label: 'Requests', View: RequestsTab },
  { name: 'conduct', label: 'Conduct', View: ConductTab },
  { name: 'options', label: 'Options', View: OptionsTab },
]

export function JobTabs({ job, tab }: { job: Job; tab?: string }): ReactNode {
  const tabs = TABS.filter(({ needsFields }) => !needsFields || hasFields(job))
  const current = tabs.find(({ name }) => name === tab) ?? tabs[0]!
  const links = tabs.map(({ name, label, count }) => ({
    name,
    label,
    link: jobLink(job, name),
    count: count?.(job),
  }))
  return (
    <>
      <Tabs label="Results" tabs={links} current={current.name} />
      <current.View job={job} />
    </>
  )
}
