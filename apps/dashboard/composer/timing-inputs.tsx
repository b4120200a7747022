import type { ReactNode } from 'react'
import { WEEKDAYS, type TimingDraft } from '../schedules/timing.ts'
import { Select, TextInput } from '../ui/fields.tsx'
import { ZoneInput } from '../ui/zone-input.tsx'
import { usePart, type Bound } from './use-part.ts'

const REPEATS = {
  daily: 'Every day',
  weekly: 'Every week',
  interval: 'Every few hours',
  cron: 'By a cron expression',
}
const DAYS = Object.fromEntries(WEEKDAYS.entries())

export function TimingInputs({
  mustRepeat,
  ...bound
}: Bound<TimingDraft> & { mustRepeat: boolean }): ReactNode {
  const { draft, bind } = usePart(bound)
  const { repeat } = draft
  const options = { ...(!mustRepeat && { once: 'Once, now' }), ...REPEATS } as Record<typeof repeat, string>
  return (
    <div className="inputs few">
      <Select label="Run" options={options} {...bind('repeat')} />
      {repeat === 'weekly' && <Select label="On" options={DAYS} {...bind('weekday')} />}
      {(repeat === 'daily' || repeat === 'weekly') && (
        <TextInput label="At" type="time" required {...bind('time')} />
      )}
      {repeat === 'interval' && (
        <TextInput label="Hours between runs" type="number" min="0" step="any" required {...bind('hours')} />
      )}
      {repeat === 'cron' && (
        <TextInput
          label="Cron expression"
          isCode
          required
          hint="Minute, hour, day, month, weekday."
          {...bind('cron')}
        />
      )}
      {repeat !== 'once' && repeat !== 'interval' && <ZoneInput label="Time zone" {...bind('timezone')} />}
      {repeat !== 'once' && (
        <TextInput
          label="Spread over (minutes)"
          type="number"
          min="0"
          step="any"
          placeholder="As quick as is polite"
          {...bind('spreadMinutes')}
        />
      )}
    </div>
  )
}
