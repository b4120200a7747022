import { describe, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { box, see, useBrowser } from './browser.ts'

describe.skipIf(!chromiumPath)('the compliance screens', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()

  test('tests a robots.txt as it is typed', async () => {
    const page = await browse(service.base, '/#/robots')
    await box(page, 'robots.txt').fill(
      'User-agent: otherbot\nDisallow: /\n\nUser-agent: *\nAllow: /a\nCrawl-delay: 3',
    )
    await box(page, 'URL or path').fill('/a/b')
    await see(page, 'Line 5 decides: Allow: /a')
    await box(page, 'Crawler').fill('OtherBot/2.0')
    await see(page, 'Line 2 decides: Disallow: /')
  })
})
