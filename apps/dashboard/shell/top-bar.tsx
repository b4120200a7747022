import type { ReactNode } from 'react'
import { KeyInUse } from './key-in-use.tsx'
import { linkTo } from './route.ts'
import { ThemeButton } from './theme-button.tsx'

const SECTIONS = {
  watches: 'Watches',
  jobs: 'Jobs',
  schedules: 'Schedules',
  hosts: 'Hosts',
  channels: 'Channels',
  report: 'Compliance',
  docs: 'API',
}

const SECTION_OF: Record<string, string> = { pages: 'jobs', erasure: 'report', robots: 'report' }

export function TopBar({ section, onSkip }: { section: string; onSkip: () => void }): ReactNode {
  return (
    <header className="top">
      <div>
        <button type="button" className="button skip" onClick={onSkip}>
          Skip to content
        </button>
        <a className="brand" href={linkTo(['watches'])}>
          <img src="/favicon.svg" alt="" width="26" height="26" />
          Treadlight
        </a>
        <nav aria-label="Main">
          {Object.entries(SECTIONS).map(([name, label]) => (
            <a
              key={name}
              href={name === 'docs' ? '/docs' : linkTo([name])}
              aria-current={name === (SECTION_OF[section] ?? section) ? 'page' : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
        <div className="row">
          <KeyInUse />
          <ThemeButton />
        </div>
      </div>
    </header>
  )
}
