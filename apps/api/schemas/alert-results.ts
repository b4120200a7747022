import { Type } from 'typebox'
import { Attempt } from './channels.ts'
import { count, listOf, named, nullable, Reason, text, time } from './common.ts'
import { RecordChange } from './records.ts'
import { DeliveryStatus } from './results.ts'

export const AlertTrialResult = named(
  'AlertTrialResult',
  Type.Object(
    {
      items: Type.Array(RecordChange, { description: 'The changes that would have fired.' }),
      nextCursor: nullable(text('Send it as `cursor` to look further back. Null at the end.')),
      checked: count(
        "The changes that this call tried: those of a kind that could fire, after a host's first run.",
      ),
      checkedBackTo: nullable(time('When the oldest change that this call read was found.')),
    },
    { description: 'One slice of a trial.' },
  ),
)

export const SentAlertList = listOf(
  'SentAlertList',
  named(
    'SentAlert',
    Type.Object(
      {
        id: text('The id of its delivery.'),
        jobId: nullable(text('The run that it is about. Null if that did not start.')),
        alert: text('Its title.'),
        channel: text('Where it goes.'),
        count: count('The changes that fired it.'),
        trouble: Type.Array(Reason, { description: 'The trouble that it tells of.' }),
        status: DeliveryStatus,
        attempts: Type.Array(Attempt, { description: 'The attempts made so far.' }),
        nextAttemptAt: nullable(time('When it is tried next.')),
        createdAt: time('When the alert fired.'),
      },
      { description: 'One message of an alert.' },
    ),
  ),
)
