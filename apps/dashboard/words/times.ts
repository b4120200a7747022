const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'long' })
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long' })

/** In the browser's time zone, which it names. */
export function moment(time: string | number): string {
  return MOMENT.format(new Date(time))
}

export function relative(time: string, now: number): string {
  const seconds = (Date.parse(time) - now) / 1000
  const distance = Math.abs(seconds)
  if (distance < 3) return 'now'
  if (seconds < 0 && distance < 45) return 'just now'
  if (distance < 59.5) return RELATIVE.format(Math.round(seconds), 'second')
  if (distance < 3570) return RELATIVE.format(Math.round(seconds / 60), 'minute')
  if (distance < 36 * 3600) return RELATIVE.format(Math.round(seconds / 3600), 'hour')
  return RELATIVE.format(Math.round(seconds / 86_400), 'day')
}
