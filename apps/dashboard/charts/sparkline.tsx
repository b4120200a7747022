import type { ReactNode } from 'react'
import { numberAmong } from '../words/numbers.ts'
import { rangeOf, scale } from './scale.ts'
import { pathOf, type Steps } from './steps.ts'

const [WIDTH, HEIGHT, MARGIN] = [104, 26, 4]

function wordsFor(field: string, { steps, currency }: Steps): string {
  const values = steps.map(({ value }) => value)
  const write = (value: number): string => `${numberAmong(value, values)} ${currency}`.trim()
  const [low, high] = rangeOf(values)
  const breaks = steps.slice(1).some(({ isJoined }) => !isJoined) ? ', with a break' : ''
  if (low === high) return `${field} ${write(low)}${breaks}`
  return `${field} first ${write(values[0]!)}, last ${write(values.at(-1)!)}, between ${write(low)} and ${write(high)}${breaks}`
}

/** A field over time, small enough for a row of a table. */
export function Sparkline({ field, line }: { field: string; line: Steps }): ReactNode {
  const { steps, lostAt } = line
  const last = steps.at(-1)
  if (!last) return null
  const [low, high] = rangeOf(steps.map(({ value }) => value))
  const x = scale([steps[0]!.from, lostAt ?? last.to], [MARGIN, WIDTH - MARGIN])
  const y = scale([low, high], [HEIGHT - MARGIN, MARGIN])
  const words = wordsFor(field, line) + (lostAt ? ', then none' : '')
  return (
    <svg
      className={`sparkline ${low === high ? 'flat' : ''}`}
      role="img"
      aria-label={words}
      width={WIDTH}
      height={HEIGHT}
    >
      <title>{words}</title>
      <path d={pathOf(steps, { x, y })} />
      {!lostAt && <circle cx={x(last.to)} cy={y(last.value)} r="2.5" />}
    </svg>
  )
}
