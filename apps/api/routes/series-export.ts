import { addAbortSignal } from 'node:stream'
import { Type } from 'typebox'
import { SERIES_VIEWS, seriesTable, type SeriesExport } from '../../core/exports/series-table.ts'
import { TABLE_FILES, TABLE_FORMATS, writeTable } from '../../core/exports/table.ts'
import { RequestError } from '../../core/request-error.ts'
import { BY_ID } from '../../core/store/queries/listing.ts'
import { findSeries } from '../../core/store/queries/series.ts'
import type { Api, RouteContext } from '../context.ts'
import { CLOSED, fileOf, oneOf, optionalText } from '../schemas/common.ts'
import { changeFilters, recordFilters, seriesName } from '../schemas/series.ts'
import { checkedChangeFilter, checkedRecordFilter } from '../typed-filters.ts'

const ExportQuery = Type.Object(
  {
    view: Type.Optional(oneOf(SERIES_VIEWS, 'What a row is. Default: `records`.')),
    format: Type.Optional(oneOf(TABLE_FORMATS, 'Default: `jsonl`.')),
    ...recordFilters,
    ...changeFilters,
    jobId: optionalText(
      100,
      'Only the changes or versions that this job wrote, or the records that have one.',
    ),
  },
  CLOSED,
)

type ExportQuery = Type.Static<typeof ExportQuery>

/** Ignoring one of these would give a file that looks filtered and is not. */
const NOT_FOR_VIEW = {
  records: ['kind', 'from', 'to'],
  history: ['kind'],
  changes: ['state', 'at', 'q', 'search', 'where', 'sort'],
} as const

const MEDIA_TYPES = TABLE_FORMATS.map((format) => TABLE_FILES[format].mediaType.replace(/;.*/, ''))

function checkedExport(query: ExportQuery, fields: string[]): SeriesExport {
  const { view = 'records', jobId } = query
  const stray = NOT_FOR_VIEW[view].find((name) => query[name] !== undefined)
  if (stray) throw new RequestError('invalid', `${stray} does not apply to view=${view}. Leave it out.`)
  if (jobId !== undefined && !BY_ID.test(jobId)) {
    throw new RequestError('invalid', 'jobId must be the id of a job, which is a UUID.')
  }
  const ofChanges = { ...checkedChangeFilter(query), jobId }
  if (view === 'changes') return { view, filter: ofChanges }
  const state = query.state ?? (view === 'history' ? 'all' : 'present')
  return { view, filter: { ...ofChanges, ...checkedRecordFilter({ ...query, state }, fields) } }
}

/** Only characters that are safe in a header and in any file system. */
function fileName(series: string, view: string): string {
  const words = series.match(/[A-Za-z0-9]+/g) ?? ['series']
  return `${words.join('-').slice(0, 60)}-${view}`
}

export function seriesExportRoutes(api: Api, { store, db, interruption }: RouteContext): void {
  api.get('/series/:series/export', {
    // Fastify answers HEAD by reading the whole stream and throwing it away.
    exposeHeadRoute: false,
    schema: {
      operationId: 'exportSeries',
      summary: "Download a series' records, history or changes",
      description:
        '`records` has a row for each record, and takes the filters of that list. `history` has a row for each ' +
        'version of those records, in any state by default, and also takes `from` and `to`. `changes` takes the ' +
        'filters of that list, and has a row for each changed field and one for any other kind of change.',
      tags: ['Records'],
      params: Type.Object({ series: seriesName }),
      querystring: ExportQuery,
      response: { 200: fileOf('A stream.', ...MEDIA_TYPES) },
    },
    async handler({ params, query }, reply) {
      const { format = 'jsonl' } = query
      const series = await findSeries(db, params.series)
      const wanted = checkedExport(query, series.fields)
      const signal = interruption(reply)
      const table = await seriesTable(store.database, series, wanted, format, signal)
      const { mediaType, extension } = TABLE_FILES[format]
      const name = `${fileName(series.name, wanted.view)}.${extension}`
      reply.type(mediaType).header('content-disposition', `attachment; filename="${name}"`)
      return reply.send(addAbortSignal(signal, writeTable(table, format)))
    },
  })
}
