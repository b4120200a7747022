import type { ReactNode } from 'react'
import { Sparkline } from '../charts/sparkline.tsx'
import { stepsOf } from '../charts/steps.ts'
import { Badge, StateBadge } from '../ui/badge.tsx'
import { Time } from '../ui/time.tsx'
import { valueText } from '../ui/value.tsx'
import { recordLink } from '../watches/watch-links.ts'
import { reasonTitle } from '../words/reasons.ts'
import { clipped } from '../words/urls.ts'
import { withBreaks } from './readings.ts'
import { recordName } from './record-words.ts'
import type { RecordRow } from './use-records.ts'

export function isOld({ state, trend }: RecordRow): boolean {
  return state !== 'present' || Boolean(trend?.missed)
}

export function RecordBadge({ record: { state, trend } }: { record: RecordRow }): ReactNode {
  if (state !== 'present') return <StateBadge state={state} />
  if (trend?.missed) return <Badge tone="warn">Not current</Badge>
  const warning = trend?.points.at(-1)?.warning
  return warning && <Badge tone="warn">{reasonTitle(warning.code)}</Badge>
}

export function NameCell({ series, record }: { series: string; record: RecordRow }): ReactNode {
  const missed = record.trend?.missed
  const variant = valueText(record.fields.variant)
  return (
    <div>
      <a className="name" href={recordLink(series, record.id)}>
        {clipped(recordName(record), 100)}
        {variant && <span className="quiet variant"> · {clipped(variant, 40)}</span>}
      </a>{' '}
      <RecordBadge record={record} />
      {missed && (
        <p className="quiet small">
          {reasonTitle(missed.code)}. Last seen <Time at={record.lastSeenAt} />.
        </p>
      )}
    </div>
  )
}

export function TrendCell({ field, record }: { field: string; record: RecordRow }): ReactNode {
  return (
    <div>
      <Sparkline field={field} line={stepsOf(withBreaks(record.trend?.points ?? []), field)} />
    </div>
  )
}
