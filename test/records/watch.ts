import type { TestService } from '../support/service.ts'
import { html, status, withEtag } from '../support/site.ts'

export const TILES = { each: 'li', key: 'sku', fields: { sku: 'i', price: { css: 'b', type: 'number' } } }

export const tiles = (stock: [string, number][]) =>
  stock.map(([sku, price]) => `<li><i>${sku}</i><b>${price}</b></li>`).join('')

/** Changes as short sentences, in alphabetical order. */
export const told = (changes) =>
  changes
    .map(({ kind, key, pageUrl, diff }) =>
      [kind, key ?? new URL(pageUrl).pathname, ...diff.map(({ before, after }) => `${before}>${after}`)].join(
        ' ',
      ),
    )
    .toSorted()

/** A series, named after its site. Each run may lay other options over those of the first. */
export function watchOf(service: TestService, series: string, request: object) {
  const path = `/series/${series}`
  return {
    path,
    async run(options = {}) {
      const result = await service.crawl({ series, maxAttempts: 1, ...request, ...options })
      const { id } = result.job
      return {
        ...result,
        changes: told(await service.list(`/jobs/${id}/changes`)),
        hosts: () => service.list(`/jobs/${id}/hosts`),
        doubts: async (list = 'changes') =>
          (await service.get(`/jobs/${id}/doubts`))[list].map(({ code }) => code),
        warnings: async () => (await service.get(`/jobs/${id}/health`)).warnings.map(({ code }) => code),
      }
    },
    records: (query = '') => service.list(`${path}/records?${query}`),
    history: (id: string) => service.list(`${path}/records/${id}/history`),
  }
}

/** A shop that lists its stock two to a page, and a watch on it. */
export async function pagedShop(service: TestService, request = {}) {
  const shop = { stock: {} as Record<string, number>, broken: 0 }
  const site = await service.site({
    '*': (hit) => {
      const page = Number(hit.path.split('=')[1] ?? 1)
      const rows = Object.entries(shop.stock)
      if (page === shop.broken) return status(500)
      const next = page * 2 < rows.length ? `<a href="/?page=${page + 1}">Next</a>` : ''
      return withEtag(hit, html(tiles(rows.slice(page * 2 - 2, page * 2)) + next))
    },
  })
  const watch = watchOf(service, site.host, { urls: [site.url()], follow: true, extract: TILES, ...request })
  return Object.assign(shop, watch, {
    site,
    run(stock = shop.stock, options = {}) {
      shop.stock = stock
      return watch.run(options)
    },
  })
}
