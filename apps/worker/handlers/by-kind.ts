import type { RequestKind } from '../../core/jobs/request.ts'
import type { Handler } from '../pipeline/handle.ts'
import { pageHandler } from './page.ts'
import { probeHandler } from './probe.ts'
import { resourceHandler } from './resource.ts'
import { robotsHandler, tdmRepHandler } from './site-files.ts'
import { sitemapHandler } from './sitemap.ts'

export const HANDLERS: Record<RequestKind, Handler> = {
  page: pageHandler,
  robots: robotsHandler,
  tdmrep: tdmRepHandler,
  sitemap: sitemapHandler,
  probe: probeHandler,
  resource: resourceHandler,
}
