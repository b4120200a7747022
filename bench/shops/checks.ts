import assert from 'node:assert/strict'
import type { Client } from '../../apps/client/index.ts'
import { assertPolite } from '../crawls.ts'
import type { Deployment } from '../deployment.ts'
import type { LoadSite } from '../load-site.ts'
import { productOf } from './page.ts'
import { profileOf } from './profile.ts'
import { pagesOf, urlOf, type Size } from './site.ts'
import { contactsOf } from './theme.ts'

export interface Found {
  pageUrl: string
  name: string
  price: number | null
}

/** Some shops only show their price. A crawler that reads `declared` prices must find none there. */
export function assertRightCrawl(
  site: LoadSite,
  size: Size,
  records: Found[],
  { day, prices }: { day: number; prices: 'declared' | 'all' },
): void {
  const pages = pagesOf(site, size)
  assertPolite(site)
  assert.deepEqual([site.seen.pages, records.length], [pages.length, pages.length], 'pages served, records')
  const found = new Map(records.map(({ pageUrl, name, price }) => [pageUrl, { name, price }]))
  for (const { url, host, item } of pages) {
    const { name, price } = productOf(host, item, day)
    const { hasJsonLd, hasMicrodata } = profileOf(host)
    const hasPrice = prices === 'all' || hasJsonLd || hasMicrodata
    assert.deepEqual(found.get(url), { name, price: hasPrice ? price : null })
  }
}

/** Oldest first. */
export async function storedVersions(client: Client, url: string): Promise<string[]> {
  const bodies: string[] = []
  for await (const { id } of client.iterate('listSnapshots', { query: { url } }))
    bodies.unshift(await (await client.raw('getSnapshotBody', { path: { id } })).text())
  return bodies
}

/** Looks at one stored page of each shop. */
export async function assertRedacted({ site, client }: Deployment): Promise<void> {
  for (const host of site.origins.keys()) {
    const [body = ''] = await storedVersions(client, urlOf(site, host, 0))
    const { name, authors } = productOf(host, 0, 0)
    const { email, phone } = contactsOf(host)
    assert.ok(body.includes(name), `The page of shop ${host} is not stored.`)
    const kept = [email, phone, phone.replaceAll(' ', ''), ...authors].filter((text) => body.includes(text))
    assert.deepEqual(kept, [])
  }
}
