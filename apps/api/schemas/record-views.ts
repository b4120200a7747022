import { Type } from 'typebox'
import { MOST_OFFERS } from '../../core/store/queries/products.ts'
import { MOST_POINTS } from '../../core/store/queries/record-trends.ts'
import { amount, count, described, listOf, named, nullable, Reason, text, time } from './common.ts'
import { FieldRecord } from './extract.ts'
import { ChangeKind, RecordChange, RecordState } from './records.ts'

const interval = {
  state: RecordState,
  kind: nullable(
    ChangeKind,
    'Null where the site did not change: other rules read it, or a watch was edited.',
  ),
  from: time('When it was first known to be so.'),
  to: nullable(time('When it was last seen with these fields. Null unless it is `present`.')),
  warning: nullable(Reason, 'Why its page may not have been the one asked for.'),
}

const missed = nullable(
  Reason,
  'Why the last run that looked for it did not see it. Its fields are then older.',
)
const recordId = text('The id of the record.')
const currency = nullable(text('Its field `currency`, in upper case.'))

const TimelineEntry = named(
  'TimelineEntry',
  Type.Object(
    {
      ...interval,
      fields: described(FieldRecord, 'Unless it is `present`, the last that were seen.'),
      pageUrl: RecordChange.properties.pageUrl,
      diff: RecordChange.properties.diff,
      jobId: RecordChange.properties.jobId,
    },
    { description: "A record's state and fields during one interval." },
  ),
)

export const Timeline = listOf('Timeline', TimelineEntry)

const TrendPoint = named(
  'TrendPoint',
  Type.Object(
    { ...interval, value: nullable(amount('The field. Null unless it was present and a number.')), currency },
    { description: 'One field of a record during one interval.' },
  ),
)

const Trend = named(
  'Trend',
  Type.Object(
    {
      recordId,
      missed,
      points: Type.Array(TrendPoint, { description: `Its latest ${MOST_POINTS} versions, oldest first.` }),
    },
    { description: 'What has lately happened to a record.' },
  ),
)

export const Trends = named(
  'Trends',
  Type.Object(
    { items: Type.Array(Trend, { description: 'One for each of the records that the series has.' }) },
    { description: 'The trends of some records.' },
  ),
)

const Offer = named(
  'Offer',
  Type.Object(
    {
      recordId,
      host: RecordChange.properties.host,
      name: nullable(text('The start of its field `name`.')),
      price: nullable(amount('Its field `price`, if that is a number.')),
      currency,
      availability: nullable(text('The start of its field `availability`.')),
      missed,
    },
    { description: 'One record of a product.' },
  ),
)

const Product = named(
  'Product',
  Type.Object(
    {
      gtin: text('Its code, filled up to 14 digits with leading zeros.'),
      shops: count('The hosts that have it.'),
      offerCount: count('All its records.'),
      offers: Type.Array(Offer, {
        description: `The ${MOST_OFFERS} with the lowest figures, by currency and then by price. Those without a price come last.`,
      }),
    },
    { description: 'The present records that have one GTIN.' },
  ),
)

export const ProductList = named(
  'ProductList',
  Type.Object(
    {
      items: Type.Array(Product, { description: 'This slice of the list.' }),
      nextCursor: nullable(text('Send it as `cursor` for the next slice. Null at the end.')),
      withoutGtin: Type.Optional(
        count(
          'The present records of the whole series that have no code of 8 to 14 digits. Not given with `gtin`.',
        ),
      ),
    },
    { description: 'One slice of the products of a series.' },
  ),
)
