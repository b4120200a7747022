import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { ChangeLine } from '../changes/changes-table.tsx'
import { Icon } from '../ui/icon.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { warningTitle } from '../watch/warning-words.ts'
import { counted, whole } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { changeCounts, isFirstRun, runTroubles } from './watch-facts.ts'
import { watchLink } from './watch-links.ts'
import { LastFinding, WatchBadge, WatchNextRun } from './watch-parts.tsx'
import './watches.css'

const WARNINGS_SHOWN = 2

function Troubles({ watch }: { watch: Series }): ReactNode {
  const warnings = watch.warnings.slice(0, WARNINGS_SHOWN)
  const more = watch.warningCount - warnings.length
  const troubles = [...runTroubles(watch), ...warnings.map(warningTitle)]
  if (troubles.length === 0) return null
  return (
    <ul className="findings troubles warn small stack tight">
      {troubles.map((trouble, index) => (
        <li key={index}>
          <Icon name="alert" />
          {trouble}
          {more > 0 && index === troubles.length - 1 && `, and ${counted(more, 'more warning')}`}
        </li>
      ))}
    </ul>
  )
}

function Name({ watch }: { watch: Series }): ReactNode {
  const { series, title, counts, hosts, fields } = watch
  const sizes = [fields.length > 0 && counted(counts.present, 'record'), counted(hosts, 'host')]
  return (
    <>
      <div>
        <a className="name" href={watchLink(series)}>
          {clipped(title, 120)}
        </a>
        {hosts > 0 && <p className="quiet small">{sizes.filter(Boolean).join(' · ')}</p>}
      </div>
      <Troubles watch={watch} />
    </>
  )
}

function Changes({ watch }: { watch: Series }): ReactNode {
  const { series, hosts, lastRun, latestChanges = [] } = watch
  const counts = lastRun && !isFirstRun(watch) ? changeCounts(watch, lastRun) : []
  const total = counts.reduce((sum, [, count]) => sum + count, 0)
  return (
    <>
      <LastFinding watch={watch} />
      {latestChanges.map((change, index) => (
        <div key={index} className="small">
          {change.jobId !== (latestChanges[index - 1]?.jobId ?? lastRun?.id) && (
            <p className="quiet">
              From an earlier run, <Time at={change.at} />:
            </p>
          )}
          <ChangeLine series={series} change={change} showsHost={hosts > 1} />
        </div>
      ))}
      {latestChanges.length > 0 && total > latestChanges.length && (
        <a className="small" href={watchLink(series, 'changes')}>
          See all {whole(total)} changes
        </a>
      )}
    </>
  )
}

function LastRun({ watch }: { watch: Series }): ReactNode {
  const { lastRun } = watch
  return (
    <div>
      <WatchBadge watch={watch} />
      <p className="quiet small">{lastRun && <Time at={lastRun.finishedAt ?? lastRun.createdAt} />}</p>
    </div>
  )
}

const COLUMNS: Column<Series>[] = [
  { title: 'Watch', kind: 'wide', cell: (watch) => <Name watch={watch} /> },
  { title: 'Latest changes', kind: 'wide', cell: (watch) => <Changes watch={watch} /> },
  { title: 'Last run', cell: (watch) => <LastRun watch={watch} /> },
  { title: 'Next run', cell: (watch) => <WatchNextRun watch={watch} /> },
]

export function WatchesTable({ watches }: { watches: Series[] }): ReactNode {
  return (
    <div className="watches">
      <Table label="Watches" columns={COLUMNS} rows={watches} keyOf={({ series }) => series} />
    </div>
  )
}
