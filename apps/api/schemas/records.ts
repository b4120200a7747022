import { Type } from 'typebox'
import { CHANGE_KINDS, RECORD_STATES } from '../../core/records/record.ts'
import { described, listOf, mapOf, named, nullable, oneOf, text, time } from './common.ts'
import { FieldRecord, FieldValue } from './extract.ts'

export const RecordState = named(
  'RecordState',
  oneOf(RECORD_STATES, 'A record is `unwatched` once its URL has been taken off its schedule.'),
)

export const ChangeKind = named(
  'ChangeKind',
  oneOf(CHANGE_KINDS, 'What happened to a record. `back` means that it had gone and was seen again.'),
)

const identity = {
  key: described(FieldValue, 'The value of the `extract.key` field. Null without one.'),
  host: text('The host name, without port or leading `www.`.'),
  pageUrl: text('The page that its fields were read from.'),
}

export const SeriesRecord = named(
  'SeriesRecord',
  Type.Object(
    {
      id: text('A UUID.'),
      ...identity,
      headers: mapOf(Type.String(), { description: 'The request headers of the watch that it belongs to.' }),
      fields: FieldRecord,
      meta: Type.Unknown({ description: 'What the caller sent with the start URL that led to it, or null.' }),
      state: RecordState,
      firstSeenAt: time('When it was first seen.'),
      lastSeenAt: time('When it was last seen with these fields.'),
      changedAt: time('The time of its latest change, of any kind.'),
      goneAt: nullable(time('When it was found to be gone.')),
    },
    { description: 'One thing that a series watches.' },
  ),
)

export const SeriesRecordList = listOf('SeriesRecordList', SeriesRecord)

const RecordVersion = named(
  'RecordVersion',
  Type.Object(
    {
      fields: FieldRecord,
      from: time('When it was first seen with these fields.'),
      to: time('When it was last seen with these fields.'),
      snapshotId: nullable(text('The body that they were read from, if it is still stored.')),
    },
    { description: "A record's fields during one interval." },
  ),
)

export const RecordVersionList = listOf('RecordVersionList', RecordVersion)

const FieldChange = named(
  'FieldChange',
  Type.Object(
    {
      field: text('The name of the field.'),
      before: described(FieldValue, 'Its last value.'),
      after: described(FieldValue, 'Its new value.'),
    },
    { description: 'One field of a record that changed.' },
  ),
)

const Redirect = named(
  'Redirect',
  Type.Object(
    {
      from: text("Where the page's fetch ended the time before, or else the page's own URL."),
      to: text('Where it ended this time.'),
    },
    {
      description:
        'Only where the page ends at another URL than before, or has the warning `redirected`. ' +
        'Its values may then be those of something else.',
    },
  ),
)

export const RecordChange = named(
  'RecordChange',
  Type.Object(
    {
      recordId: text('The id of the record.'),
      ...identity,
      kind: ChangeKind,
      at: time('When the change was found.'),
      jobId: nullable(text('The job that found it, if that is known. It may have been deleted since.')),
      fields: described(FieldRecord, 'The fields after the change. For `gone`, the last that were seen.'),
      diff: Type.Array(FieldChange, { description: 'The fields that differ. Empty for `new` and `gone`.' }),
      redirect: Type.Optional(Redirect),
    },
    { description: 'One change of one record.' },
  ),
)

export const RecordChangeList = listOf('RecordChangeList', RecordChange)
