import assert from 'node:assert/strict'
import { setTimeout as wait } from 'node:timers/promises'
import type { Figures } from '../crawls.ts'
import { withDeployment, type Deployment } from '../deployment.ts'
import { storedVersions } from './checks.ts'
import { crawlDay } from './crawls.ts'
import { productOf, shopPage } from './page.ts'
import { gzippedPages, urlOf, type Size } from './site.ts'
import { themeOf } from './theme.ts'

const SIZE: Size = { hosts: 100, pages: 2 }
const LATER_DAYS = 5
/** Longer than the pause between two passes of a background task. */
const QUIET_MS = 8000
/** Leases and statistics still move a few of Postgres's blocks. */
const NOISE_BYTES = 32_768

/** The size without dead rows, once background tasks have stopped changing it. */
async function settledBytes(deployment: Deployment): Promise<number> {
  let bytes = await deployment.storedBytes('VACUUM FULL')
  for (;;) {
    const before = bytes
    await wait(QUIET_MS)
    bytes = await deployment.storedBytes('VACUUM FULL')
    if (Math.abs(bytes - before) <= NOISE_BYTES) return bytes
  }
}

/** Each version has its day's price. A page with nothing to redact is the same byte for byte. */
async function assertVersions({ site, client }: Deployment): Promise<void> {
  for (const host of site.origins.keys()) {
    const theme = themeOf(host)
    const { hasEmail, hasPhone, hasReviewAuthors } = theme.profile
    const versions = await storedVersions(client, urlOf(site, host, 0))
    assert.equal(versions.length, 1 + LATER_DAYS, 'versions of a page')
    for (const [day, body] of versions.entries()) {
      const isRight =
        hasEmail || hasPhone || hasReviewAuthors
          ? body.includes(`£${productOf(host, 0, day).price}<`) && body.endsWith('</html>')
          : body === shopPage(theme, 0, day)
      assert.ok(isRight, `The page of shop ${host} on day ${day} does not read back.`)
    }
  }
}

/** What the first day of a watch adds to Postgres, and each later day on average. */
export async function watchShops(): Promise<Figures> {
  const shape = { ...SIZE, delayMs: 0, gzipped: await gzippedPages(SIZE, 0) }
  return withDeployment('serve', shape, async (deployment) => {
    const pages = SIZE.hosts * SIZE.pages
    const empty = await deployment.storedBytes('VACUUM FULL')
    await crawlDay(deployment, SIZE, 'fields', 0)
    const afterFirst = await settledBytes(deployment)
    for (let day = 1; day <= LATER_DAYS; day++) {
      shape.gzipped = await gzippedPages(SIZE, day)
      await crawlDay(deployment, SIZE, 'fields', day)
    }
    const afterLast = await settledBytes(deployment)
    await assertVersions(deployment)
    return {
      firstDayBytesPerPage: (afterFirst - empty) / pages,
      laterDayBytesPerPage: (afterLast - afterFirst) / pages / LATER_DAYS,
    }
  })
}
