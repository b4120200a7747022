import type { ReactNode } from 'react'
import type { Job } from '../../client/index.ts'
import { hasFields, jobLink } from '../jobs/job-facts.ts'
import { whole } from '../words/numbers.ts'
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
  count?: (counts: Job['counts']) => number
  needsFields?: boolean
}

const TABS: Tab[] = [
  { name: 'records', label: 'Records', View: RecordsTab, needsFields: true },
  { name: 'pages', label: 'Pages', View: PagesTab },
  { name: 'changes', label: 'Changes', View: ChangesTab, count: ({ changed, gone }) => changed + gone },
  {
    name: 'missed',
    label: 'Skipped and failed',
    View: MissedTab,
    count: ({ skipped, failed }) => skipped + failed,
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
  return (
    <>
      <nav className="tabs" aria-label="Results">
        {tabs.map(({ name, label, count }) => {
          const shown = count?.(job.counts) ?? 0
          return (
            <a key={name} href={jobLink(job, name)} aria-current={name === current.name ? 'page' : undefined}>
              {label} {shown > 0 && <span className="count">{whole(shown)}</span>}
            </a>
          )
        })}
      </nav>
      <current.View job={job} />
    </>
  )
}
