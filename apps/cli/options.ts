import { InvalidArgumentError, Option } from 'commander'

const SECONDS_IN: Record<string, number> = { '': 1, s: 1, m: 60, min: 60, h: 3600, d: 86_400 }

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,10}$/.test(text) && Number(text) >= least) return Number(text)
    throw new InvalidArgumentError(`Give a whole number of ${least} or more, in digits only.`)
  }
}

export function seconds(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(s|m|min|h|d)?$/i.exec(text) ?? []
  const total = Math.ceil(Number(amount) * (SECONDS_IN[unit.toLowerCase()] ?? 1))
  if (total >= 1) return total
  throw new InvalidArgumentError('Give a time such as 90s, 15m or 2h.')
}

export function collect(value: string, earlier: unknown): string[] {
  return Array.isArray(earlier) ? [...earlier, value] : [value]
}

function folded(word: string): string {
  return word.toLowerCase().replaceAll(/[-_ ]/g, '')
}

/** Takes `job-posting` for `jobPosting`, and `CSV` for `csv`. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, description).choices(values).argParser((text) => {
    const value = values.find((known) => folded(known) === folded(text))
    if (value === undefined) throw new InvalidArgumentError(`Give one of ${values.join(', ')}.`)
    return value
  })
}

export function serviceOption(): Option {
  return new Option('--service <url>', 'a running service to use (default: TREADLIGHT_URL)')
}

/** Each command is imported when it runs, so that --help and --version load nothing else. */
export function action<Inputs extends unknown[]>(
  load: () => Promise<(...inputs: Inputs) => Promise<number>>,
): (...inputs: Inputs) => Promise<void> {
  return async (...inputs) => {
    const run = await load()
    process.exitCode = await run(...inputs)
  }
}
