import { Type } from 'typebox'
import { listChanges } from '../../core/store/queries/changes.ts'
import { getJob } from '../../core/store/queries/jobs.ts'
import { listRecordHistory } from '../../core/store/queries/record-history.ts'
import { listRecords } from '../../core/store/queries/records.ts'
import { findSeries, getSeries, listSeries } from '../../core/store/queries/series.ts'
import type { Api, RouteContext } from '../context.ts'
import { idOf, listQuery, text } from '../schemas/common.ts'
import { RecordChangeList, RecordVersionList, SeriesRecordList } from '../schemas/records.ts'
import {
  changeFilters,
  recordFilters,
  Series,
  seriesFilters,
  SeriesList,
  seriesName,
  seriesParts,
} from '../schemas/series.ts'
import { createSeriesParts } from '../series-parts.ts'
import { checkedChangeFilter, checkedRecordFilter } from '../typed-filters.ts'

const tags = ['Records']
const ofSeries = { tags, params: Type.Object({ series: seriesName }) }

export function seriesRoutes(api: Api, { store, db, reader }: RouteContext): void {
  const withParts = createSeriesParts(db, reader)

  api.get('/series', {
    schema: {
      operationId: 'listSeries',
      summary: 'List the series',
      description: 'Each with its last run, its schedules, its counts of records and its open warnings.',
      tags,
      querystring: listQuery({ ...seriesFilters, ...seriesParts }),
      response: { 200: SeriesList },
    },
    async handler({ query }) {
      const { items, nextCursor } = await listSeries(db, query)
      return { items: await withParts(items, query), nextCursor }
    },
  })

  api.get('/series/:series', {
    schema: {
      ...ofSeries,
      operationId: 'getSeries',
      summary: 'Read a series',
      querystring: Type.Object(seriesParts),
      response: { 200: Series },
    },
    handler: async ({ params, query }) => (await withParts([await getSeries(db, params.series)], query))[0]!,
  })

  api.get('/series/:series/records', {
    schema: {
      ...ofSeries,
      operationId: 'listRecords',
      summary: "List a series' records",
      description: 'Without `sort`, in the order in which they were first seen.',
      querystring: listQuery(recordFilters),
      response: { 200: SeriesRecordList },
    },
    async handler({ params, query }) {
      const series = await findSeries(db, params.series)
      return listRecords(store.database, series, checkedRecordFilter(query, series.fields), query)
    },
  })

  api.get('/series/:series/records/:id/history', {
    schema: {
      operationId: 'listRecordHistory',
      summary: "List a record's versions",
      description: 'Newest first. A time in which the record was gone or unwatched shows as a gap.',
      tags,
      params: Type.Object({ series: seriesName, id: text('The id of the record.') }),
      querystring: listQuery({}),
      response: { 200: RecordVersionList },
    },
    async handler({ params, query }) {
      const series = await findSeries(db, params.series)
      return listRecordHistory(db, series.name, params.id, query)
    },
  })

  api.get('/series/:series/changes', {
    schema: {
      ...ofSeries,
      operationId: 'listChanges',
      summary: "List the changes of a series' records",
      description: 'Newest first.',
      querystring: listQuery(changeFilters),
      response: { 200: RecordChangeList },
    },
    async handler({ params, query: { limit, cursor, ...query } }) {
      const series = await findSeries(db, params.series)
      return listChanges(db, series.name, { ...checkedChangeFilter(query), limit, cursor })
    },
  })

  api.get('/jobs/:id/changes', {
    schema: {
      operationId: 'listJobChanges',
      summary: 'List the changes of records that a job found',
      description: 'Newest first.',
      tags,
      params: idOf('job'),
      querystring: listQuery(changeFilters),
      response: { 200: RecordChangeList },
    },
    async handler({ params, query: { limit, cursor, ...query } }) {
      const job = await getJob(db, params.id)
      return listChanges(db, job.series, { ...checkedChangeFilter(query), jobId: job.id, limit, cursor })
    },
  })
}
