import { addAbortSignal } from 'node:stream'
import { Type } from 'typebox'
import { exportJob } from '../../core/exports/export.ts'
import { EXPORT_FILES, EXPORT_FORMATS } from '../../core/exports/formats.ts'
import { getJob } from '../../core/store/queries/jobs.ts'
import type { Api, RouteContext } from '../context.ts'
import { CLOSED, described, fileOf, idOf, oneOf } from '../schemas/common.ts'
import { Change } from '../schemas/results.ts'

const ofJob = { tags: ['Results'], params: idOf('job') }

export function exportRoutes(api: Api, { db, interruption }: RouteContext): void {
  api.get('/jobs/:id/export', {
    // Fastify answers HEAD by reading the whole stream and throwing it away.
    exposeHeadRoute: false,
    schema: {
      ...ofJob,
      operationId: 'exportJob',
      summary: "Download a job's records or snapshots",
      description:
        'JSONL and CSV have a row for each record: `pageUrl`, `fetchedAt`, the fields, then `meta` if any. ' +
        'WARC is version 1.1, gzipped, with a response record for each snapshot, and a rebuilt redirect to it where there was one.',
      querystring: Type.Object(
        {
          format: Type.Optional(oneOf(EXPORT_FORMATS, 'Default: `jsonl`.')),
          change: Type.Optional(described(Change, 'Only pages with this change.')),
        },
        CLOSED,
      ),
      response: { 200: fileOf('A stream.', 'application/x-ndjson', 'text/csv', 'application/gzip') },
    },
    async handler({ params, query: { format = 'jsonl', change } }, reply) {
      const job = await getJob(db, params.id)
      const { mediaType, extension } = EXPORT_FILES[format]
      reply.type(mediaType).header('content-disposition', `attachment; filename="job-${job.id}.${extension}"`)
      return reply.send(addAbortSignal(interruption(reply), exportJob(db, job, format, change)))
    },
  })
}
