import { serveSite, type SiteServer } from './server.ts'
import { HTML, htmlDocument, NOT_FOUND } from './site.ts'

export const DAYS = 5

/** Browsers take every name under .localhost to be this machine. */
export const RIVAL_HOSTS = ['cookshop.localhost', 'homeware.localhost']

interface Line {
  name: string
  gtin: string
  /** For each shop, a price for each day. Null while it is not listed. */
  prices: (number | null)[][]
  soldOutAt?: string
}

const LINES: Line[] = [
  {
    name: 'Burr coffee grinder',
    gtin: '2000000000015',
    prices: [
      [129, 124, 119, 109, 94.9],
      [119, 122, 125, 121, 121],
    ],
  },
  {
    name: 'Chef’s knife, 20 cm',
    gtin: '2000000000022',
    prices: [
      [64.5, 59.9, 66, 66, 69.9],
      [72, 68, 64.9, 61.5, 61.5],
    ],
  },
  {
    name: 'Dutch oven, 4.5 l',
    gtin: '2000000000039',
    prices: [
      [189, 159, 179, 189, 189],
      [199, 195, 185, 179, 164],
    ],
  },
  {
    name: 'Gooseneck kettle',
    gtin: '2000000000046',
    prices: [
      [54.9, 58.9, 52.9, 52.9, 51.9],
      [49.9, 47.5, 44.9, 49.9, 49.9],
    ],
    soldOutAt: 'homeware.localhost',
  },
  {
    name: 'Stand mixer',
    gtin: '2000000000053',
    prices: [
      [449, 429, 399, 399, 419],
      [459, 445, 435, 429, 429],
    ],
  },
  {
    name: 'Waffle iron',
    gtin: '2000000000060',
    prices: [
      [39.9, 42.5, 37.9, 34.9, 34.9],
      [null, null, null, null, 36.5],
    ],
  },
]

export interface Rivals extends SiteServer {
  urls: string[]
  nextDay(): void
}

function listing(host: string, day: number): string {
  const items = LINES.flatMap(({ name, gtin, prices, soldOutAt }) => {
    const price = prices[RIVAL_HOSTS.indexOf(host)]?.[day - 1]
    if (!price) return []
    const stock = soldOutAt === host && day === DAYS ? 'Out of stock' : 'In stock'
    return `<li class="product" data-gtin="${gtin}"><h2>${name}</h2>
<span class="price">€${price.toFixed(2)}</span> <span class="stock">${stock}</span></li>`
  })
  return htmlDocument(host, `<main>\n<h1>Kitchen</h1>\n<ul>\n${items.join('\n')}\n</ul>\n</main>`)
}

/** Two shops that sell the same products, with some days of prices. They share a port at 127.0.0.1. */
export async function startRivals(): Promise<Rivals> {
  let day = 1
  const server = await serveSite(({ url, headers }) => {
    const [host = ''] = (headers.host ?? '').split(':')
    if (url.pathname !== '/' || !RIVAL_HOSTS.includes(host)) return NOT_FOUND
    return { status: 200, headers: { 'content-type': HTML }, body: listing(host, day) }
  }, 0)
  const urls = RIVAL_HOSTS.map((host) => server.url.replace('127.0.0.1', host))
  return { ...server, urls, nextDay: () => void (day = Math.min(day + 1, DAYS)) }
}
