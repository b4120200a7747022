import { useCallback, useState, type ReactNode } from 'react'
import type { Tone } from '../ui/badge.tsx'
import { rangeOf, scale, ticksAround, timeLabel, type Range } from './scale.ts'

export interface Plot {
  x: (at: number) => number
  y: (value: number) => number
  top: number
  bottom: number
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string
  times: Range
  values: Range
  format: (value: number) => string
  legend?: [Tone, string][]
  children: (plot: Plot) => ReactNode
}

const HEIGHT = 220
const [TOP, BOTTOM] = [12, HEIGHT - 28]
const CHARACTER_WIDTH = 7.5

/** Axes for values over time. It is drawn at its real width, so that text keeps its size on a phone. */
export function Chart({ label, times, values, format, legend, children }: Props): ReactNode {
  const [width, setWidth] = useState(300)
  const measure = useCallback((figure: HTMLElement) => {
    const observer = new ResizeObserver(() => setWidth(figure.clientWidth))
    observer.observe(figure)
    return () => observer.disconnect()
  }, [])

  const ticks = ticksAround(values)
  const left = 12 + CHARACTER_WIDTH * Math.max(...ticks.map((tick) => format(tick).length))
  const x = scale(times, [left + 6, width - 6])
  const y = scale(rangeOf(ticks), [BOTTOM, TOP])
  const shares = times[0] === times[1] ? [0.5] : width < 700 ? [0, 1] : [0, 0.25, 0.5, 0.75, 1]
  return (
    <figure className="chart" ref={measure}>
      <svg role="img" aria-label={label} width="100%" height={HEIGHT}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line className="grid" x1={left} x2={width} y1={y(tick)} y2={y(tick)} />
            <text x={left - 8} y={y(tick) + 4} textAnchor="end">
              {format(tick)}
            </text>
          </g>
        ))}
        {shares.map((share) => {
          const at = times[0] + share * (times[1] - times[0])
          return (
            <text
              key={share}
              x={x(at)}
              y={HEIGHT - 6}
              textAnchor={share === 0 ? 'start' : share === 1 ? 'end' : 'middle'}
            >
              {timeLabel(at, times)}
            </text>
          )
        })}
        {children({ x, y, top: TOP, bottom: BOTTOM })}
      </svg>
      {legend && (
        <figcaption className="row quiet small">
          {legend.map(([tone, words]) => (
            <span key={words} className={`key ${tone}`}>
              {words}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  )
}
