import swaggerUi from '@fastify/swagger-ui'
import type { Api } from '../context.ts'
import { PAGE_POLICY } from './dashboard.ts'

/** The API reference. It loads without a key, and its Authorize button takes one for trying calls out. */
export async function docsRoutes(api: Api): Promise<void> {
  await api.register(async (docs) => {
    docs.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'public' }
    })
    await docs.register(swaggerUi, {
      routePrefix: '/docs',
      // Swagger UI styles some elements inline.
      staticCSP: `${PAGE_POLICY}; style-src 'self' 'unsafe-inline'`,
      theme: { title: 'Treadlight API' },
      uiConfig: { layout: 'BaseLayout', displayOperationId: true },
    })
  })
}
