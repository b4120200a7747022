import { Type } from 'typebox'
import { gtinField } from '../../core/records/gtin-field.ts'
import { RequestError } from '../../core/request-error.ts'
import { BY_ID } from '../../core/store/queries/listing.ts'
import { listProducts, MOST_PRODUCTS } from '../../core/store/queries/products.ts'
import { listRecordTimeline } from '../../core/store/queries/record-history.ts'
import { listTrends, MOST_TRENDS } from '../../core/store/queries/record-trends.ts'
import { findRecord } from '../../core/store/queries/record-view.ts'
import { findSeries } from '../../core/store/queries/series.ts'
import { checkedField } from '../../core/records/where.ts'
import type { Api, RouteContext } from '../context.ts'
import { CLOSED, listQuery, optionalText, text } from '../schemas/common.ts'
import { ProductList, Timeline, Trends } from '../schemas/record-views.ts'
import { SeriesRecord } from '../schemas/records.ts'
import { recordFilters, seriesName } from '../schemas/series.ts'
import { momentOf } from '../typed-time.ts'

const tags = ['Records']
const ofSeries = { tags, params: Type.Object({ series: seriesName }) }
const ofRecord = { tags, params: Type.Object({ series: seriesName, id: text('The id of the record.') }) }

const TrendQuery = Type.Object(
  {
    id: Type.Union([Type.String(), Type.Array(Type.String(), { maxItems: MOST_TRENDS })], {
      description: `The id of a record. Repeat it for up to ${MOST_TRENDS}.`,
    }),
    field: optionalText(200, 'The field whose values to give, such as `price`.'),
    at: recordFilters.at,
  },
  CLOSED,
)

function checkedIds(given: string | string[]): string[] {
  const ids = [given].flat()
  if (ids.every((id) => BY_ID.test(id))) return ids
  throw new RequestError('invalid', 'id must be the id of a record, which is a UUID.')
}

function checkedGtinField(fields: string[]): string {
  const field = gtinField(fields)
  if (field) return field
  throw new RequestError('invalid', 'The series has no field named gtin, ean, upc or isbn to group by.')
}

export function recordViewRoutes(api: Api, { db }: RouteContext): void {
  api.get('/series/:series/records/:id', {
    schema: {
      ...ofRecord,
      operationId: 'getRecord',
      summary: 'Read a record',
      response: { 200: SeriesRecord },
    },
    handler: async ({ params }) => findRecord(db, (await findSeries(db, params.series)).name, params.id),
  })

  api.get('/series/:series/records/:id/timeline', {
    schema: {
      ...ofRecord,
      operationId: 'listRecordTimeline',
      summary: 'List all that happened to a record',
      description:
        'Newest first: its versions with what differed, and when it went or was no longer watched.',
      querystring: listQuery({}),
      response: { 200: Timeline },
    },
    async handler({ params, query }) {
      const series = await findSeries(db, params.series)
      return listRecordTimeline(db, series.name, params.id, query)
    },
  })

  api.get('/series/:series/trends', {
    schema: {
      ...ofSeries,
      operationId: 'getTrends',
      summary: 'Read the latest values of a field in some records',
      description: 'For small charts beside a list. It also says which records the last run did not see.',
      querystring: TrendQuery,
      response: { 200: Trends },
    },
    async handler({ params, query }) {
      const { name, fields } = await findSeries(db, params.series)
      const field = query.field && checkedField('field', query.field, fields)
      const wanted = { ids: checkedIds(query.id), field, at: momentOf('at', query.at) }
      return { items: await listTrends(db, name, wanted) }
    },
  })

  api.get('/series/:series/products', {
    schema: {
      ...ofSeries,
      operationId: 'listProducts',
      summary: "List a series' products across shops",
      description:
        'Present records, grouped by their field `gtin`, `ean`, `upc` or `isbn`. Leading zeros do not count. ' +
        `The products that most shops have come first, at most ${MOST_PRODUCTS} at a time.`,
      querystring: listQuery({
        gtin: optionalText(50, 'Only the product with this code.'),
        search: optionalText(200, "Only products with this text in a field or in a page's URL."),
      }),
      response: { 200: ProductList },
    },
    async handler({ params, query: { gtin, search, ...slice } }) {
      const { name, fields } = await findSeries(db, params.series)
      return listProducts(db, name, { field: checkedGtinField(fields), gtin, search }, slice)
    },
  })
}
