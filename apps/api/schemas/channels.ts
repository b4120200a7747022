import { Type } from 'typebox'
import { CHANNEL_TYPES } from '../../core/alerts/channel.ts'
import { CLOSED, count, flag, listOf, named, nullable, oneOf, optionalText, text, time } from './common.ts'

const ChannelType = named('ChannelType', oneOf(CHANNEL_TYPES, 'The service that takes the messages.'))

const outcome = {
  httpStatus: nullable(count('Null without an answer, and for email.')),
  error: nullable(text('What went wrong.')),
}

export const Attempt = Type.Object({
  at: Type.String({ format: 'date-time', description: 'When it was made.' }),
  ...outcome,
})

export const ChannelRequest = named(
  'ChannelRequest',
  Type.Object(
    {
      type: ChannelType,
      url: optionalText(
        2000,
        "For all but email: Slack's incoming webhook, the ntfy topic, Apprise's `/notify/KEY`, or your own. " +
          'A user and password in it are sent as Basic authentication. It is never shown again.',
      ),
      secret: optionalText(
        200,
        'For a webhook: `whsec_` and 16 or more random bytes in base64. It is never shown again.',
      ),
      to: Type.Optional(
        Type.Union(
          [
            Type.String({ maxLength: 2000 }),
            Type.Array(Type.String({ maxLength: 254 }), { minItems: 1, maxItems: 50 }),
          ],
          { description: 'For email: an address, or a list of them.' },
        ),
      ),
    },
    { ...CLOSED, description: 'Where messages go.' },
  ),
)

export const Channel = named(
  'Channel',
  Type.Object(
    {
      name: text('What alerts call it.'),
      type: ChannelType,
      to: nullable(Type.Array(Type.String()), "An email channel's addresses."),
      lastAttempt: nullable(Attempt, 'The latest attempt to send to it, of an alert or a test.'),
      updatedAt: time('When it was last stored.'),
    },
    { description: 'A channel, without its URL or secret.' },
  ),
)

export const ChannelList = listOf('ChannelList', Channel)

export const ChannelTest = named(
  'ChannelTest',
  Type.Object(
    { delivered: flag('Whether the receiver took the message.'), ...outcome },
    { description: 'What became of a test message.' },
  ),
)

export const ChannelScheduleList = listOf(
  'ChannelScheduleList',
  named(
    'ChannelSchedule',
    Type.Object(
      {
        id: text('The id of the schedule.'),
        name: nullable(text('The name of its job.')),
        series: text('The series of its runs.'),
        alerts: Type.Array(Type.String(), {
          description: 'The titles of its alerts that go to the channel.',
        }),
      },
      { description: 'A schedule with alerts that go to a channel.' },
    ),
  ),
)
