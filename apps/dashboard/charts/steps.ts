/** What a field held during one interval. */
export interface Reading {
  from: string
  /** When it was last known to be so. Null for a time in which there was nothing to read. */
  to: string | null
  value: unknown
  currency?: unknown
  /** It differs from the one before for another reason than that the value moved. */
  isApart?: boolean
}

export interface Step {
  from: number
  to: number
  value: number
  /** The value moved here from the step before. */
  isJoined: boolean
}

export interface Steps {
  steps: Step[]
  currency: string
  /** Numbers that are left out, since they are in another currency than the latest. */
  inOtherCurrency: number
  /** The time of the latest reading, if that has no number. */
  lostAt?: number
}

interface Axes {
  x: (at: number) => number
  y: (value: number) => number
}

export function isMoney(field: string): boolean {
  return /price/i.test(field)
}

function hasNumber({ to, value }: Reading): boolean {
  return to !== null && typeof value === 'number'
}

/** `readings` are oldest first. A gap, an empty value or another currency breaks the line. */
export function stepsOf(readings: Reading[], field: string): Steps {
  const currencyOf = (reading?: Reading): string =>
    isMoney(field) && typeof reading?.currency === 'string' ? reading.currency.toUpperCase() : ''
  const currency = currencyOf(readings.findLast(hasNumber))
  const isDrawn = (reading?: Reading): boolean =>
    reading !== undefined && hasNumber(reading) && currencyOf(reading) === currency
  const isJoinedAt = (index: number): boolean =>
    isDrawn(readings[index - 1]) && isDrawn(readings[index]) && !readings[index]!.isApart
  const steps = readings.flatMap((reading, index) => {
    if (!isDrawn(reading)) return []
    const to = isJoinedAt(index + 1) ? readings[index + 1]!.from : reading.to!
    const value = reading.value as number
    return { from: Date.parse(reading.from), to: Date.parse(to), value, isJoined: isJoinedAt(index) }
  })
  const latest = readings.at(-1)
  const lostAt = latest && !hasNumber(latest) ? Date.parse(latest.to ?? latest.from) : undefined
  return { steps, currency, lostAt, inOtherCurrency: readings.filter(hasNumber).length - steps.length }
}

export function pathOf(steps: Step[], { x, y }: Axes): string {
  return steps
    .map(({ from, to, value, isJoined }) => `${isJoined ? 'L' : 'M'}${x(from)} ${y(value)}H${x(to)}`)
    .join('')
}
