import { checkedUrl } from '../../core/jobs/checks.ts'
import { checkRobots, parseRobots, productTokenOf, robotsText } from '../../core/politeness/robots.ts'
import { RequestError } from '../../core/request-error.ts'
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
    async handler({ body }) {
      const token = productTokenOf(body.agent ?? settings.productToken)
      if (token === '' && body.agent?.trim() !== '*') {
        throw new RequestError('invalid', "agent must start with a crawler's name, such as Treadlight.")
      }
      const isPath = /^\s*\/(?!\/)/.test(body.url)
      const url = checkedUrl('url', isPath ? `https://site.example${body.url.trim()}` : body.url)
      const robots = parseRobots(robotsText(Buffer.from(body.robotsTxt)), token)
      const crawlDelay = robots.crawlDelayMs === null ? null : robots.crawlDelayMs / 1000
      return { ...checkRobots(robots, url), crawlDelay, sitemaps: robots.sitemaps }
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
