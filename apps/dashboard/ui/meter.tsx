import type { ReactNode } from 'react'
import type { Tone } from './badge.tsx'

interface Props {
  label: string
  total: number
  parts: [Tone, number][]
}

export function Meter({ label, total, parts }: Props): ReactNode {
  const percent = (count: number): number => (total === 0 ? 0 : (100 * count) / total)
  const filled = parts.reduce((sum, [, count]) => sum + count, 0)
  return (
    <div className="meter" role="progressbar" aria-label={label} aria-valuenow={Math.floor(percent(filled))}>
      {parts.map(([tone, count]) => (
        <span key={tone} className={tone} style={{ width: `${percent(count)}%` }} />
      ))}
    </div>
  )
}
