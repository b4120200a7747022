import type { ReactNode } from 'react'
import { askForKey, useKey } from '../service/key.ts'
import { queries } from '../service/queries.ts'
import { Icon } from '../ui/icon.tsx'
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

function forgetKey(): void {
  askForKey()
  queries.clear()
}

export function TopBar({ section, onSkip }: { section: string; onSkip: () => void }): ReactNode {
  const { key } = useKey()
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
          {key && (
            <button type="button" className="button plain" onClick={forgetKey}>
              <Icon name="key" /> Forget key
            </button>
          )}
          <ThemeButton />
        </div>
      </div>
    </header>
  )
}
