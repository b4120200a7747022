import type { ReactNode } from 'react'
import { setParams, useParam } from '../shell/route.ts'
import { TextInput } from '../ui/fields.tsx'
import { Notice } from '../ui/notice.tsx'
import { moment } from '../words/times.ts'
import { endOfDay } from './filters.ts'

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone

export function AsOfInput(): ReactNode {
  const [day, setDay] = useParam('at')
  return (
    <div className="inputs few">
      <TextInput
        type="date"
        label="As of the end of"
        hint={`The day ends in your time zone, ${ZONE}.`}
        max="9999-12-31"
        value={day}
        onChange={setDay}
      />
    </div>
  )
}

function noticeFor(at: string | undefined): [title: string, words: string] {
  if (!at) return ['The date in the address is not a day', 'These are the records as they are now.']
  if (new Date(at) > new Date()) return ['That day has not ended', 'These are the records as they are now.']
  return ['You are looking at the past', `These are the records as they were known on ${moment(at)}.`]
}

export function AsOfNotice(): ReactNode {
  const [day] = useParam('at')
  if (!day) return null
  const [title, words] = noticeFor(endOfDay(day))
  const back = (
    <button type="button" className="button" onClick={() => setParams({ at: '' })}>
      Back to now
    </button>
  )
  return (
    <Notice tone="info" title={title} action={back}>
      {words}
    </Notice>
  )
}
