import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { LoadSite } from '../load-site.ts'
import { shopPage } from './page.ts'
import { themeOf } from './theme.ts'

export interface Size {
  hosts: number
  pages: number
}

const compress = promisify(gzip)

/** A day's pages by host and item. They are made before a crawl, so that the site takes little CPU during it. */
export async function gzippedPages({ hosts, pages }: Size, day: number): Promise<Buffer[][]> {
  const shops: Buffer[][] = []
  for (let host = 0; host < hosts; host++) {
    const theme = themeOf(host)
    shops.push(
      await Promise.all(Array.from({ length: pages }, (_, item) => compress(shopPage(theme, item, day)))),
    )
  }
  return shops
}

export function urlOf({ origins }: LoadSite, host: number, item: number): string {
  return `${origins[host]}/product/${item}`
}

/** The hosts take turns, which suits a crawler that works through its list in order. */
export function pagesOf(
  site: LoadSite,
  { hosts, pages }: Size,
): { url: string; host: number; item: number }[] {
  return Array.from({ length: hosts * pages }, (_, at) => {
    const [host, item] = [at % hosts, Math.floor(at / hosts)]
    return { url: urlOf(site, host, item), host, item }
  })
}
