import type { ReactNode } from 'react'
import type { FieldRecord } from '../../client/index.ts'
import { fieldTitle } from '../records/record-words.ts'
import { useParam } from '../shell/route.ts'
import { Chips } from '../ui/chips.tsx'
import { Figures } from '../ui/facts.tsx'
import { counted, numberAmong } from '../words/numbers.ts'
import { moment } from '../words/times.ts'
import { clipped } from '../words/urls.ts'
import { Chart } from './chart.tsx'
import { rangeOf } from './scale.ts'
import { pathOf, stepsOf, type Reading } from './steps.ts'

export type Period = Omit<Reading, 'value' | 'currency'> & { record: FieldRecord }

const NUMBER = new Intl.NumberFormat('en', { maximumSignificantDigits: 12 })

/** A numeric field over time. `periods` are oldest first. */
export function FieldChart({ periods }: { periods: Period[] }): ReactNode {
  const entries = periods.flatMap(({ to, record }) => (to ? Object.entries(record) : []))
  const fields = [...new Set(entries.filter(([, value]) => typeof value === 'number').map(([name]) => name))]
  const [chosen, setChosen] = useParam('chart')
  const field = [chosen, 'price'].find((name) => fields.includes(name)) ?? fields[0]
  if (field === undefined) return null

  const readings = periods.map(({ record, ...period }) => ({
    ...period,
    value: record[field],
    currency: record.currency,
  }))
  const { steps, currency, lostAt, inOtherCurrency } = stepsOf(readings, field)
  const values = rangeOf(steps.map(({ value }) => value))
  const [latest, lowest, highest] = [steps.at(-1)!.value, ...values].map((value) =>
    numberAmong(value, values),
  )
  const withUnit = (figure = ''): string => `${figure} ${clipped(currency, 10)}`.trim()
  return (
    <>
      {fields.length > 1 && (
        <Chips
          label="Field to chart"
          value={field}
          options={Object.fromEntries(fields.map((name) => [name, fieldTitle(name)]))}
          onChange={setChosen}
        />
      )}
      <div className="brief">
        <Figures
          figures={[
            [`${lostAt ? 'Last known' : 'Latest'} ${field}`, withUnit(latest)],
            ['Lowest', withUnit(lowest)],
            ['Highest', withUnit(highest)],
          ]}
        />
      </div>
      <Chart
        label={`${field} over time, between ${lowest} and ${withUnit(highest)}`}
        times={[steps[0]!.from, lostAt ?? steps.at(-1)!.to]}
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
      {inOtherCurrency > 0 && (
        <p className="quiet small">Not drawn: {counted(inOtherCurrency, 'version')} in another currency.</p>
      )}
    </>
  )
}
