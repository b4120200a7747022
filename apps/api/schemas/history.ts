import { Type } from 'typebox'
import { count, flag, listOf, named, nullable, text, time } from './common.ts'
import { FieldRecord } from './extract.ts'

const interval = {
  firstSeenAt: time('When it was first fetched.'),
  lastSeenAt: time('When a fetch last confirmed it.'),
}

const State = named(
  'State',
  Type.Object(
    {
      records: Type.Array(FieldRecord, { description: 'The records as they were then.' }),
      ...interval,
      goneAt: nullable(time('Since when the page had gone.')),
    },
    { description: "One version of a URL's records in a series." },
  ),
)

const Snapshot = named(
  'Snapshot',
  Type.Object(
    {
      id: text('A UUID.'),
      url: text('The URL that served it, after redirects.'),
      ...interval,
      redacted: flag('Whether it went through the removal of personal data.'),
      contentType: nullable(text('The `Content-Type` that the site sent.')),
      size: count('The length of its body in bytes.'),
      sha256: text('The digest of its body, in hex.'),
      originalSha256: nullable(
        text('The digest of the body as it first came, before redaction. Null in an old snapshot.'),
      ),
    },
    { description: 'One stored version of a page.' },
  ),
)

export const StateList = listOf('StateList', State)
export const SnapshotList = listOf('SnapshotList', Snapshot)
