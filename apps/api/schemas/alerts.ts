import { Type } from 'typebox'
import { CHANGE_KINDS } from '../../core/records/record.ts'
import { CLOSED, flag, named, oneOf, optionalInteger, optionalText, text } from './common.ts'

const kind = oneOf(CHANGE_KINDS, 'A kind of change.')

function percent(maximum: number, verb: string): Type.TOptional<Type.TNumber> {
  const description = `The field ${verb} from its last value by at least this much. 0 means by any amount.`
  return Type.Optional(Type.Number({ minimum: 0, maximum, description }))
}

const AlertCondition = named(
  'AlertCondition',
  Type.Object(
    {
      kind: Type.Optional(
        Type.Union([kind, Type.Array(kind, { minItems: 1, maxItems: CHANGE_KINDS.length })], {
          description: 'The change is of this kind, or of one of these. Only this lets `gone` fire.',
        }),
      ),
      field: optionalText(200, 'The field to compare.'),
      fallsByPercent: percent(100, 'falls'),
      risesByPercent: percent(1_000_000, 'rises'),
      lowestInDays: optionalInteger(1, 36_500, 'The field falls under every value that it had in this time.'),
      below: Type.Optional(Type.Number({ description: 'The field is less than this.' })),
      above: Type.Optional(Type.Number({ description: 'The field is more than this.' })),
      becomes: Type.Optional(
        Type.Union([Type.String({ maxLength: 1000 }), Type.Number(), Type.Boolean(), Type.Null()], {
          description: 'The field, or an entry of its list, is exactly this. Null means empty.',
        }),
      ),
      contains: optionalText(1000, 'The field has this text in it, in any letter case.'),
      trouble: Type.Optional(
        flag('The run is blocked, failed, incomplete or warned of, or is long overdue. It stands alone.'),
      ),
    },
    { ...CLOSED, description: 'A `kind`, a `field` with comparisons, or `trouble`.' },
  ),
)

const when = Type.Array(AlertCondition, {
  minItems: 1,
  maxItems: 20,
  description: 'Conditions that must all hold.',
})

export const Alert = named(
  'Alert',
  Type.Object(
    {
      name: optionalText(200, 'The title of its messages. Default: its conditions in words.'),
      channel: Type.String({ minLength: 1, maxLength: 100, description: 'The name of a stored channel.' }),
      when,
    },
    { ...CLOSED, description: 'Whom to tell, and of what. It sends at most one message for a run.' },
  ),
)

export const AlertTrial = named(
  'AlertTrial',
  Type.Object({ when }, { ...CLOSED, description: 'Conditions to try.' }),
)

export const ScheduleAlertsRequest = named(
  'ScheduleAlertsRequest',
  Type.Object(
    {
      alerts: Type.Array(Alert, { maxItems: 20, description: 'All its alerts. An empty list removes them.' }),
    },
    { ...CLOSED, description: "A schedule's new alerts." },
  ),
)

export const ScheduleAlerts = named(
  'ScheduleAlerts',
  Type.Object(
    {
      alerts: Type.Array(Alert, { description: 'The alerts of its job.' }),
      fields: Type.Array(
        Type.Object({
          name: text('What a condition calls it.'),
          isNumber: flag('Whether it is read as one number, which a comparison of numbers needs.'),
        }),
        { description: 'The fields that conditions may name.' },
      ),
    },
    { description: "A schedule's alerts." },
  ),
)
