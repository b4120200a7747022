import { expect, test } from 'vitest'
import { block } from '../core/reading/extract/pages.ts'
import { useTestService } from '../support/service.ts'
import { html, plainPage, withEtag } from '../support/site.ts'
import { watchOf } from './watch.ts'

const service = useTestService()

const hat = (name, sizes) => {
  const hasVariant = Object.entries(sizes).map(([size, price]) => ({ size, offers: { price } }))
  return html(`<h1>${name}</h1>${block({ '@type': 'ProductGroup', name, hasVariant })}`)
}

test('variants are told apart by their page and label', async () => {
  const site = await service.site({
    '/cap': hat('Cap', { S: 5, L: 6 }),
    '/hood': hat('Hood', { S: 20, M: 22, L: 26 }),
  })
  const extract = { preset: 'product', variants: true }
  const watch = watchOf(service, 'hats', { urls: [site.url('/cap'), site.url('/hood')], extract })
  await watch.run()
  expect(await watch.records()).toHaveLength(5)

  site.routes['/hood'] = hat('Hood', { L: 24, S: 20, XL: 28 })
  const { changes, page } = await watch.run()
  expect(changes).toEqual(['changed L 26>24', 'gone M', 'new XL'])
  expect(page(site.url('/hood')).diff).toContainEqual({ record: 'L', field: 'price', before: 26, after: 24 })

  site.routes['/cap'] = hat('Cap', { L: 6 })
  expect((await watch.run()).changes).toEqual(['gone S'])
})

test("an unsure value stays on the page's row and in the job's health for as long as the page has it", async () => {
  let declared = 30
  const stool = () =>
    html(
      `<meta property="product:price:amount" content="${declared}"><h1>Stool</h1><p class="price">£72.00</p>`,
    )
  const site = await service.site({ '/': (hit) => withEtag(hit, stool()) })
  const watch = watchOf(service, 'stools', { urls: [site.url()], extract: { preset: 'product' } })
  for (const httpStatus of [200, 304]) {
    const run = await watch.run()
    expect(run.pages[0]).toMatchObject({
      httpStatus,
      records: [{ price: 72 }],
      warnings: [{ code: 'unsure_value' }],
    })
    expect(await run.warnings()).toEqual(['values_unsure'])
  }
  declared = 72
  const run = await watch.run()
  expect([run.changes, run.pages[0].warnings, await run.warnings()]).toEqual([[], [], []])
})

test('what is omitted is not read, but its links are followed and an edit of omit is no change', async () => {
  const site = await service.site({
    '/': html('<main><p class=ad>Sale <a href=/next>here</a></p> <p>Open at nine</p></main>'),
    '/next': plainPage,
  })
  const extract = { include: ['/$'], fields: { first: 'p', all: 'main' } }
  const watch = watchOf(service, 'hours', { urls: [site.url()], follow: true, extract })
  await watch.run()
  const { pages, changes } = await watch.run({ extract: { ...extract, omit: ['.ad'] } })
  expect(pages.map(({ records }) => records)).toEqual([[{ first: 'Open at nine', all: 'Open at nine' }], []])
  expect(changes).toEqual([])
})
