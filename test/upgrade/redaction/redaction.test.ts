import { expect, onTestFinished, test } from 'vitest'
import { packagePath } from '../../../apps/core/package-root.ts'
import { REDACTION_VERSION } from '../../../apps/core/reading/versions.ts'
import { told } from '../../records/watch.ts'
import { skippingClock } from '../../support/clock.ts'
import { startTestService } from '../../support/service.ts'
import { html } from '../../support/site.ts'
import { openUpgraded, savedFormats, saveFormat } from '../saved-format.ts'
import { openWeb } from '../scenario.ts'
import { shopOn, watchesWith } from './shop.ts'

/** A database for each earlier version of the redaction. Save one with `--mode save-redaction` before raising it. */
const FOLDER = packagePath('test/upgrade/redaction/fixtures')

async function openShop(day: 1 | 2, saved?) {
  const clock = skippingClock(saved?.savedAt)
  const { site, env } = await openWeb({ kettle: 0 }, clock.now)
  site.routes['*'] = shopOn(day)
  const service = await startTestService(env, { clock, openDatabase: saved && (() => openUpgraded(saved)) })
  onTestFinished(() => service.stop())

  async function run(watch) {
    const { job, pages } = await service.crawl(watch)
    const named = (found) => found.map(({ url }) => url.split('/').at(-1)).toSorted()
    const changed = pages.filter(({ change }) => change !== 'unchanged')
    return {
      pages,
      changed: named(changed),
      diff: changed
        .flatMap(({ diff }) => diff ?? [])
        .map(({ field, before, after }) => `${field} ${before}>${after}`),
      warned: named(pages.filter(({ warnings }) => warnings.length > 0)),
      changes: told(await service.list(`/jobs/${job.id}/changes`)),
    }
  }
  return { service, site, run }
}

const cases = savedFormats(FOLDER).flatMap((saved) =>
  [true, false].map((snapshots) => ({ saved, snapshots })),
)

test.for(cases)(
  'a new redaction is no change and hides none, with snapshots: $snapshots',
  async ({ saved, snapshots }) => {
    const { service, site, run } = await openShop(2, saved)
    const watches = watchesWith(snapshots)
    const priceFell = (folder: string) => ({
      changed: ['cut'],
      diff: ['price 40>35'],
      changes: [`changed /${snapshots}/${folder}/cut 40>35`],
    })

    const fields = await run(watches.fields)
    expect(fields).toMatchObject({ ...priceFell('a'), warned: [] })
    expect(fields.pages.find(({ url }) => url.endsWith('/same')).records).toMatchObject([
      { reviewer: '[redacted]', author: '[redacted]', digits: null, map: expect.stringContaining('98101') },
    ])
    expect(await run(watches.pages)).toMatchObject({ changed: ['cut', 'cut.csv'], warned: [] })
    if (snapshots) expect(site.hits('/true/a/plain')).toMatchObject([{ status: 304 }, { status: 304 }])

    // The preset has a new version too, so its own fields can be compared only through a snapshot.
    expect(await run(watches.preset)).toMatchObject({
      ...priceFell('b'),
      warned: snapshots ? [] : ['cut', 'same'],
    })

    expect((await run(watches.keyed)).changes).toEqual([
      'changed git@a.example:app.git 40>35',
      'gone Old',
      'new New',
    ])
    expect((await run(watches.moved)).changes).toEqual([])
    expect(await run(watches.carried)).toMatchObject({ changed: [], changes: [] })

    const [same] = await service.list(`/series/${watches.fields.series}/records?sort=-price`)
    const history = await service.list(`/series/${watches.fields.series}/records/${same.id}/history`)
    expect(history.map(({ fields }) => fields.price)).toEqual([40, 40])
    for (const watch of Object.values(watches))
      expect(await run(watch)).toMatchObject({ changed: [], warned: [], changes: [] })
  },
)

test.for(cases)(
  'a diff shows no number that only the old redaction left, with snapshots: $snapshots',
  async ({ saved, snapshots }) => {
    const { site, run } = await openShop(2, saved)
    site.routes['*'] = shopOn(2, { called: html('<p class="help">Closed</p>') })
    const { diff, changes } = await run(watchesWith(snapshots).fields)
    expect(diff).toContain('help Call [redacted-phone]>Closed')
    expect(changes.join()).not.toContain('7946')
  },
)

test.for(savedFormats(FOLDER))(
  "an old snapshot stays whole, and is re-extracted by today's redaction",
  async (saved) => {
    const { service } = await openShop(2, saved)
    const { id } = (await service.list('/jobs')).find(({ series }) => series === 'preset-true')
    const extract = { fields: { help: '.help', author: { schema: 'Product.review.author' } } }
    const { pages } = await service.result((await service.post(`/jobs/${id}/reextract`, { extract })).id)
    expect(pages[0].records).toEqual([
      { help: 'Ask [redacted-email] or call us on [redacted-phone]', author: '[redacted]' },
    ])
    expect(await service.get(`/snapshots/${pages[0].snapshotId}/body`)).toContain('020 7946 0958')
  },
)

if (import.meta.env.MODE === 'save-redaction') {
  test('saves what the current redaction stores', async () => {
    const { service, run } = await openShop(1)
    for (const watch of [true, false].flatMap((snapshots) => Object.values(watchesWith(snapshots))))
      await run(watch)
    await saveFormat(service, [], `${FOLDER}/${REDACTION_VERSION}.json`)
    expect(savedFormats(FOLDER)).toHaveLength(REDACTION_VERSION)
  })
}
