/** Starts a measurement. Its result tells how long our own event loop has been late since. */
export type LagMeter = () => () => number

const TICK_MS = 20
/** Timers are a little late even in an idle process. */
const ORDINARY_LATENESS_MS = 2

/** A response that waited for our CPU must not look like a slow host. The timer runs only during measurements. */
export function createLagMeter(): LagMeter {
  let measurements = 0
  let totalMs = 0
  let expectedAt = 0
  let timer: NodeJS.Timeout | undefined

  const read = (): number => totalMs + Math.max(0, performance.now() - expectedAt - ORDINARY_LATENESS_MS)

  function arm(): void {
    expectedAt = performance.now() + TICK_MS
    timer = setTimeout(() => {
      totalMs = read()
      arm()
    }, TICK_MS)
  }

  return () => {
    if (measurements++ === 0) arm()
    const before = read()
    return () => {
      const lagMs = read() - before
      if (--measurements === 0) clearTimeout(timer)
      return lagMs
    }
  }
}
