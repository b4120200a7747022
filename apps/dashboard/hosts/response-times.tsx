import type { ReactNode } from 'react'
import type { HostLatency, LatencyCategory } from '../../client/index.ts'
import { Chart } from '../charts/chart.tsx'
import { rangeOf } from '../charts/scale.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { useParam } from '../shell/route.ts'
import type { Tone } from '../ui/badge.tsx'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { duration } from '../words/numbers.ts'

const PHASES = {
  burn_in: 'Its usual response time is still being learnt, so there is no baseline or threshold yet.',
  steady: 'Its latest answers were no slower than usual, on average.',
  strained: 'Its latest answers were slower than usual. If that lasts, the pause grows, up to its limit.',
}

function noteOf(
  { enabled, delayMs }: HostLatency,
  category: LatencyCategory | undefined,
): string | undefined {
  if (!enabled) return 'Its policy keeps response times from changing the pause.'
  if (!category) return undefined
  const isJudged = category.phase === 'burn_in' || category.windowMeanMs !== null
  const phase = isJudged
    ? PHASES[category.phase]
    : 'It has too few recent answers to compare with its baseline.'
  return delayMs > 0 ? `${phase} For now, the pause is at least ${duration(delayMs)}.` : phase
}

function guidesOf({ baseline, thresholdMs }: LatencyCategory): [Tone, string, number][] {
  if (!baseline || thresholdMs === null) return []
  return [
    ['neutral', 'Baseline', baseline.meanMs],
    ['warn', 'Threshold', thresholdMs],
  ]
}

function LatencyChart({ category }: { category: LatencyCategory }): ReactNode {
  const samples = category.samples.map(({ at, ms }) => ({ at: Date.parse(at), ms }))
  const guides = guidesOf(category)
  const times = rangeOf(samples.map(({ at }) => at))
  const summary = `Response time (median ${duration(category.medianMs)}, 95% within ${duration(category.p95Ms)})`
  const legend = guides.map(([tone, name, ms]): [Tone, string] => [tone, `${name} ${duration(ms)}`])
  return (
    <Chart
      label={summary}
      times={times}
      values={[0, Math.max(category.maxMs, category.thresholdMs ?? 0, 4)]}
      format={duration}
      legend={[['good', summary], ...legend]}
    >
      {({ x, y }) => (
        <>
          {guides.map(([tone, name, ms]) => (
            <line
              key={name}
              className={`guide ${tone}`}
              x1={x(times[0])}
              x2={x(times[1])}
              y1={y(ms)}
              y2={y(ms)}
            />
          ))}
          {samples.map(({ at, ms }, index) => (
            <circle key={index} className="dot" cx={x(at)} cy={y(ms)} r="2.5">
              <title>{duration(ms)}</title>
            </circle>
          ))}
        </>
      )}
    </Chart>
  )
}

export function ResponseTimes({ host, poll }: { host: string; poll: () => number }): ReactNode {
  const query = useLoad(
    ['latency', host],
    (signal) => api().call('getHostLatency', { path: { host }, signal }),
    { poll },
  )
  const [chosen, setChosen] = useParam('kind')
  const categories = query.data?.categories.filter(({ samples }) => samples.length > 0) ?? []
  const category = categories.find(({ name }) => name === chosen) ?? categories[0]
  const options = Object.fromEntries(
    categories.map(({ name }) => [name, name.replace(/^default/, 'Pages').replace('(304)', '(unchanged)')]),
  )
  const tools = category && categories.length > 1 && (
    <Chips label="Kind of page" value={category.name} options={options} onChange={setChosen} />
  )
  const note = query.data && noteOf(query.data, category)
  return (
    <Card title="Response times" note={note} tools={tools}>
      <Loaded query={query}>
        {() =>
          category ? (
            <LatencyChart category={category} />
          ) : (
            <p className="quiet">No page has been timed yet.</p>
          )
        }
      </Loaded>
    </Card>
  )
}
