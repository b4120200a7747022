import { useEffect, useState, type ReactNode } from 'react'
import { moment, relative } from '../words/times.ts'

/** "3 minutes ago", kept up to date, with the exact time on hover. */
export function Time({ at }: { at: string }): ReactNode {
  const [ticks, setTicks] = useState(0)
  useEffect(() => {
    const isCountdown = Math.abs(Date.parse(at) - Date.now() - 45_000) < 46_000
    const timer = setTimeout(() => setTicks(ticks + 1), isCountdown ? 1000 : 30_000)
    return () => clearTimeout(timer)
  }, [at, ticks])
  return (
    <time className="nowrap" dateTime={at} title={moment(at)}>
      {relative(at, Date.now())}
    </time>
  )
}
