import { checkedExtract } from '../../core/jobs/check-site-options.ts'
import { checkedUrl } from '../../core/jobs/checks.ts'
import { RequestError } from '../../core/request-error.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { ExtractRequest, Extraction } from '../schemas/extract.ts'

export function extractRoutes(api: Api, { reader }: RouteContext): void {
  api.post('/extract', {
    config: { access: 'read' },
    bodyLimit: 32 * MEBIBYTE,
    schema: {
      operationId: 'extract',
      summary: 'Try rules on a page',
      description: 'Fetches and stores nothing. Personal data is removed first, as a job does by default.',
      tags: ['Trials'],
      body: ExtractRequest,
      response: { 200: Extraction },
    },
    async handler({ body }) {
      const url = checkedUrl('url', body.url ?? 'https://site.example/')
      const outcome = await reader.extract({ ...body, url, extract: checkedExtract(body.extract) })
      if (outcome.kind === 'failed')
        throw new RequestError('mismatch', `html cannot be read. ${outcome.message}`)
      return { records: outcome.records ?? [] }
    },
  })
}
