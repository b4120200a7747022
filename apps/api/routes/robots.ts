import { robotsText } from '../../core/politeness/robots.ts'
import { tryRobots } from '../../core/robots-trial/try-robots.ts'
import { getRobotsVersion } from '../../core/store/queries/robots-versions.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { idOf } from '../schemas/common.ts'
import { RobotsCheck, RobotsCheckRequest, RobotsVersion } from '../schemas/robots.ts'

export function robotsRoutes(api: Api, { db, settings }: RouteContext): void {
  api.post('/robots/check', {
    config: { access: 'read' },
    bodyLimit: 4 * MEBIBYTE,
    schema: {
      operationId: 'checkRobots',
      summary: 'Check a URL against a robots.txt',
      description: 'Fetches and stores nothing.',
      tags: ['Trials'],
      body: RobotsCheckRequest,
      response: { 200: RobotsCheck },
    },
    async handler({ body: { robotsTxt, url, agent = settings.userAgent } }) {
      // A crawl goes by its product token, whatever else its User-Agent names.
      const crawler = agent.trim() === settings.userAgent ? settings.productToken : agent
      return tryRobots(robotsText(Buffer.from(robotsTxt)), url, crawler)
    },
  })

  api.get('/robots/versions/:id', {
    schema: {
      operationId: 'getRobotsVersion',
      summary: 'Read a kept version of a robots.txt',
      description: 'The request log and the conduct report name these.',
      tags: ['Hosts'],
      params: idOf('version'),
      response: { 200: RobotsVersion },
    },
    handler: async ({ params }) => getRobotsVersion(db, params.id),
  })
}
