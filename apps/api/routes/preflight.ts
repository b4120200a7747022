import { checkedUrl } from '../../core/jobs/checks.ts'
import type { Api, RouteContext } from '../context.ts'
import { Preflight, PreflightRequest } from '../schemas/preflight.ts'

export function preflightRoutes(api: Api, { preflight }: RouteContext): void {
  api.post('/preflight', {
    schema: {
      operationId: 'preflight',
      summary: 'Look at a site before a first job',
      description: "Fetches the site's rules and one page, at the host's own pace. Stores no page.",
      tags: ['Trials'],
      body: PreflightRequest,
      response: { 200: Preflight },
    },
    handler: async ({ body }) => preflight(checkedUrl('url', body.url), body.purpose),
  })
}
