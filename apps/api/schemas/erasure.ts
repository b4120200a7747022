import { Type } from 'typebox'
import { MOST_COUNTED, MOST_LISTED } from '../../core/store/erasure/count-stored.ts'
import { SCHEDULE_REACHES } from '../../core/store/erasure/schedules-at.ts'
import { figure } from '../../core/words.ts'
import { CLOSED, count, flag, named, nullable, oneOf, optionalText, text, time } from './common.ts'

export const erasureQuery = Type.Object(
  { url: optionalText(16_000, 'The URL to erase.'), host: optionalText(300, 'The host to erase.') },
  CLOSED,
)

const ScheduleAtHost = named(
  'ScheduleAtHost',
  Type.Object(
    {
      id: text('The schedule.'),
      name: nullable(text('The name of its job.')),
      series: text('The series of its runs.'),
      paused: flag('Whether it is paused.'),
      nextRunAt: nullable(time('When it next runs.')),
      reach: oneOf(
        SCHEDULE_REACHES,
        '`start_url`: it lists what is erased, or a URL that has redirected there. `links`: it may ' +
          'find it by links, further pages, sitemaps, searches or scripts. `redirect`: only a redirect could lead there.',
      ),
    },
    { description: 'A schedule that starts at a host, or has been there.' },
  ),
)

export const ErasurePreview = named(
  'ErasurePreview',
  Type.Object(
    {
      host: text('The host, as it is stored.'),
      urls: nullable(
        Type.Array(Type.String()),
        'The spellings that the URL stands for. Null for a whole host.',
      ),
      otherUrls: Type.Array(Type.String(), {
        description: `The first ${MOST_LISTED} redirect targets and further pages that are erased with it.`,
      }),
      otherUrlCount: count('All of those.'),
      snapshots: count('The stored bodies of all these URLs.'),
      pageVersions: count("The versions of these pages' records."),
      records: count('The records that go with their history.'),
      series: Type.Array(Type.Object({ series: text('Its name.'), records: count('Its records that go.') }), {
        description: `The first ${MOST_LISTED} series that lose records.`,
      }),
      requests: count('Entries of the request log that lose their URL.'),
      dependentPages: count(
        'Other pages that redirected here, or were given fields from here. Their records go too, and are not counted.',
      ),
      isWhole: flag(
        `False if there may be more: counting stops at ${figure(MOST_COUNTED)} of a kind, and at ${MOST_LISTED} series or hosts.`,
      ),
      schedules: Type.Array(ScheduleAtHost, {
        description: `The first ${MOST_LISTED} that could fetch it again, with those that list it first.`,
      }),
      scheduleCount: count('All of those.'),
      openJobs: count('Jobs that still have requests to send to the host.'),
      isHostClosed: flag("Whether the host's policy stops all requests to it."),
    },
    { description: 'What an erasure would take, and what could fetch it again.' },
  ),
)
