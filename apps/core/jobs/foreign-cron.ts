import { CronExpressionParser } from 'cron-parser'

/**
 * AWS writes minute, hour, day, month, weekday and year, which the parser would read with seconds first.
 * Its day and weekday then land on our hour and month, where `?`, `L` and a weekday's name have no place.
 */
function endsInYear(fields: string[]): boolean {
  if (fields.length !== 6) return fields.length === 7
  const [, , day = '', , weekday = '', year = ''] = fields
  return /[?LW]/i.test(day) || /[?#]|\dL|SUN|MON|TUE|WED|THU|FRI|SAT/i.test(weekday) || /\d{4}/.test(year)
}

/** AWS and Quartz count weekdays from Sunday as 1, and cron from Sunday as 0. */
function withoutYear(fields: string[]): string[] {
  const weekday = (fields.at(-2) ?? '').replaceAll(/(?<![#/\d])[1-7]/g, (day) => String(Number(day) - 1))
  return [...fields.slice(0, -2), weekday].map((field) => (field === '?' ? '*' : field))
}

function isReadable(fields: string[]): boolean {
  try {
    CronExpressionParser.parse(fields.join(' '))
    return fields.length >= 5
  } catch {
    return false
  }
}

function advice(fields: string[]): string {
  return isReadable(fields)
    ? `Write "${fields.join(' ')}" instead.`
    : 'Give minute, hour, day, month and weekday, such as "0 12 * * *" for noon every day.'
}

/** For a timetable in the form of another scheduler: why it is refused, and what to write instead. Else null. */
export function foreignCron(cron: string): string | null {
  if (/^\s*rate\s*\(/i.test(cron)) return 'rate(…) is an interval. Give it as everySeconds instead.'
  const wrapped = /^\s*cron\s*\((.*)\)\s*$/i.exec(cron)?.[1]
  const fields = (wrapped ?? cron).trim().split(/\s+/)
  if (endsInYear(fields) || (wrapped && fields.length === 6)) {
    const why =
      'it ends in a year, as in AWS or Quartz. Here there is no year, six fields start with seconds, and Sunday is 0.'
    return `${why} ${advice(withoutYear(fields))}`
  }
  return wrapped === undefined ? null : `it must not be wrapped in cron(…). ${advice(fields)}`
}
