import type { ScheduleRequest, ScheduleSummary } from '../../client/index.ts'
import { duration } from '../words/numbers.ts'

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

/** When a job runs, as its form holds it. */
export interface TimingDraft {
  repeat: 'once' | 'daily' | 'weekly' | 'interval' | 'cron'
  time: string
  weekday: string
  hours: string
  cron: string
  timezone: string
  spreadMinutes: string
}

type Timetable = Pick<ScheduleSummary, 'cron' | 'everySeconds' | 'timezone' | 'spreadSeconds'>

export function freshTiming(repeat: TimingDraft['repeat']): TimingDraft {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()
  return {
    repeat,
    time: '06:00',
    weekday: '1',
    hours: '6',
    cron: '0 6 * * 1-5',
    timezone: timeZone,
    spreadMinutes: '',
  }
}

export function timingDraftOf({ cron, everySeconds, timezone, spreadSeconds }: Timetable): TimingDraft {
  const base = {
    ...freshTiming('cron'),
    timezone,
    spreadMinutes: spreadSeconds ? String(spreadSeconds / 60) : '',
  }
  if (cron === null) return { ...base, repeat: 'interval', hours: String((everySeconds ?? 0) / 3600) }
  const [, minute, hour, weekday] = /^(\d\d?) (\d\d?) \* \* ([0-6*])$/.exec(cron) ?? []
  if (!minute || !hour || !weekday) return { ...base, cron }
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`
  return weekday === '*'
    ? { ...base, repeat: 'daily', time, cron }
    : { ...base, repeat: 'weekly', time, weekday, cron }
}

export function timetableOf(draft: TimingDraft): Omit<ScheduleRequest, 'job'> {
  const spreadSeconds = Math.round(Number(draft.spreadMinutes) * 60) || undefined
  if (draft.repeat === 'interval')
    return { everySeconds: Math.round(Number(draft.hours) * 3600), spreadSeconds }
  const [hour, minute = 0] = draft.time.split(':').map(Number)
  const days = draft.repeat === 'weekly' ? draft.weekday : '*'
  const cron = draft.repeat === 'cron' ? draft.cron.trim() : `${minute} ${hour} * * ${days}`
  return { cron, timezone: draft.timezone.trim() || 'UTC', spreadSeconds }
}

export function timetableWords(timetable: Timetable): string {
  const { repeat, time, weekday, cron, timezone } = timingDraftOf(timetable)
  if (repeat === 'interval') return `Every ${duration((timetable.everySeconds ?? 0) * 1000)}`
  if (repeat === 'cron') return `Cron ${cron} (${timezone})`
  return `Every ${repeat === 'daily' ? 'day' : WEEKDAYS[Number(weekday)]} at ${time} (${timezone})`
}
