import { useState, type ReactNode } from 'react'
import type { FieldRecord, State } from '../../client/index.ts'
import { Chart, type Plot } from '../charts/chart.tsx'
import { rangeOf } from '../charts/scale.ts'
import { Chips } from '../ui/chips.tsx'
import { Figures } from '../ui/facts.tsx'
import { numberAmong } from '../words/numbers.ts'
import { moment } from '../words/times.ts'

export type Period = State & { record: FieldRecord }

interface Step {
  from: number
  /** A value is drawn until the next one was seen, unless the page or the field went first. */
  to: number
  value: number
}

const NUMBER = new Intl.NumberFormat('en', { maximumSignificantDigits: 12 })

function stepsOf(periods: Period[], field: string): Step[] {
  return periods.flatMap(({ record, firstSeenAt, lastSeenAt, goneAt }, index) => {
    const value = record[field]
    const end = goneAt ?? periods[index + 1]?.firstSeenAt ?? lastSeenAt
    return typeof value === 'number' ? [{ from: Date.parse(firstSeenAt), to: Date.parse(end), value }] : []
  })
}

function pathOf(steps: Step[], { x, y }: Plot): string {
  const commands = steps.map(({ from, to, value }, index) => {
    const isJoined = steps[index - 1]?.to === from
    return `${isJoined ? 'L' : 'M'}${x(from)} ${y(value)}H${x(to)}`
  })
  return commands.join('')
}

/** A numeric field over time. `periods` are oldest first. */
export function FieldChart({ periods }: { periods: Period[] }): ReactNode {
  const entries = periods.flatMap(({ record }) => Object.entries(record))
  const fields = [...new Set(entries.filter(([, value]) => typeof value === 'number').map(([name]) => name))]
  const [chosen, setChosen] = useState('price')
  const field = fields.includes(chosen) ? chosen : fields[0]
  if (field === undefined) return null

  const steps = stepsOf(periods, field)
  const values = rangeOf(steps.map(({ value }) => value))
  const [latest, lowest, highest] = [steps.at(-1)!.value, ...values].map((value) =>
    numberAmong(value, values),
  )
  return (
    <>
      {fields.length > 1 && (
        <Chips
          label="Field to chart"
          value={field}
          options={Object.fromEntries(fields.map((name) => [name, name]))}
          onChange={setChosen}
        />
      )}
      <div className="brief">
        <Figures
          figures={[
            [`Latest ${field}`, latest],
            ['Lowest', lowest],
            ['Highest', highest],
          ]}
        />
      </div>
      <Chart
        label={`${field} over time, between ${lowest} and ${highest}`}
        times={rangeOf(steps.flatMap(({ from, to }) => [from, to]))}
        values={values}
        format={(value) => NUMBER.format(value)}
      >
        {(plot) => (
          <>
            <path className="line" d={pathOf(steps, plot)} />
            {steps.map(({ from, value }, index) => (
              <circle key={index} className="dot" cx={plot.x(from)} cy={plot.y(value)} r="3.5">
                <title>{`${NUMBER.format(value)} from ${moment(from)}`}</title>
              </circle>
            ))}
          </>
        )}
      </Chart>
    </>
  )
}
