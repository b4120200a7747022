import { expect, test } from 'vitest'
import { at, pdfOf } from '../support/pdf.ts'
import { useTestService } from '../support/service.ts'

const service = useTestService()

function unchanging(type, body) {
  const headers = { etag: '"1"', 'content-type': type }
  return (hit) => (hit.headers['if-none-match'] ? { status: 304 } : { headers, body })
}

test("a PDF's fields and warnings are the same after a 304, and its snapshot is its redacted text", async () => {
  const order = pdfOf([at(72, 720, 'Fine: $1,250.00') + at(72, 706, 'Counsel: ana@firm.example'), ''])
  const site = await service.site({ '/order.pdf': unchanging('application/pdf', order) })
  for (const [httpStatus, name] of [
    [200, 'fine'],
    [304, 'amount'],
  ]) {
    const fields = { [name]: { pattern: 'Fine: (\\S+)', type: 'number' } }
    const [row] = (await service.crawl({ urls: [site.url('/order.pdf')], extract: { fields } })).pages
    expect(row).toMatchObject({ httpStatus, records: [{ [name]: 1250 }], warnings: [{ code: 'no_text' }] })
    expect(await service.get(`/snapshots/${row.snapshotId}/body`)).toContain('Counsel: [redacted-email]\n')
  }
})

test('a job that reads a PDF never takes the file that another job downloaded for its snapshot', async () => {
  const site = await service.site({
    '/order.pdf': unchanging('application/pdf', pdfOf([at(72, 720, 'Ask ana@firm.example')])),
  })
  const urls = [site.url('/order.pdf')]
  await service.crawl({ urls })
  const [row] = (await service.crawl({ urls, extract: { fields: { word: { pattern: 'Ask' } } } })).pages
  expect(await service.get(`/snapshots/${row.snapshotId}/body`)).toContain('Ask [redacted-email]')
})

test('a table that gains its first phone number has changed', async () => {
  const table = (body) => ({ headers: { 'content-type': 'text/csv' }, body })
  const site = await service.site({ '/': table('Permit,Phone\nA-1,\n') })
  await service.crawl({ urls: [site.url()] })
  site.routes['/'] = table('Permit,Phone\nA-1,\nA-2,982 123 456\n')
  expect((await service.crawl({ urls: [site.url()] })).pages).toMatchObject([
    { change: 'changed', warnings: [] },
  ])
})
