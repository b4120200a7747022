import { checkedExtract, checkedUrl } from '../../core/jobs/job-input.ts'
import { RequestError } from '../../core/request-error.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { ExtractRequest, Extraction, Preflight, PreflightRequest } from '../schemas/trials.ts'

const tags = ['Trials']

export function trialRoutes(api: Api, { reader, preflight }: RouteContext): void {
  api.post('/extract', {
    config: { access: 'read' },
    bodyLimit: 32 * MEBIBYTE,
    schema: {
      operationId: 'extract',
      summary: 'Try rules on a page',
      description: 'Fetches and stores nothing. Personal data is removed first, as a job does by default.',
      tags,
      body: ExtractRequest,
      response: { 200: Extraction },
    },
    async handler({ body }) {
      const url = checkedUrl('url', body.url ?? 'https://site.example/')
      const outcome = await reader.extract({ html: body.html, url, extract: checkedExtract(body.extract) })
      if (outcome.kind === 'failed')
        throw new RequestError('mismatch', `html cannot be read. ${outcome.message}`)
      return { records: outcome.records ?? [] }
    },
  })

  api.post('/preflight', {
    schema: {
      operationId: 'preflight',
      summary: 'Look at a site before a first job',
      description: "Fetches the site's rules and one page, at the host's own pace. Stores no page.",
      tags,
      body: PreflightRequest,
      response: { 200: Preflight },
    },
    handler: async ({ body }) => preflight(checkedUrl('url', body.url)),
  })
}
