import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { jobRequestOf } from '../../apps/cli/commands/crawl-request.ts'
import { fieldsOf } from '../../apps/cli/commands/field-flags.ts'
import { progressBar, progressLine } from '../../apps/cli/output/progress.ts'

test.each([
  ['f=h1', { css: 'h1' }],
  [' f = a[href="mailto:x@y"] ', { css: 'a[href="mailto:x@y"]' }],
  ['f:number=.price::text', { css: '.price', type: 'number' }],
  ['f:url:all=img@data-src', { css: 'img', attr: 'data-src', type: 'url', all: true }],
  ['f=a::attr(href)', { css: 'a', attr: 'href' }],
  ['f=@data-id', { attr: 'data-id' }],
  ['f=schema:Product.name', { schema: 'Product.name' }],
  ['f=meta:og:title', { meta: 'og:title' }],
  ['f=meta:last-child@content', { css: 'meta:last-child', attr: 'content' }],
  ['f:boolean=pattern:a=(.)@b', { pattern: 'a=(.)@b', type: 'boolean' }],
  ['f=json:data.@id', { json: 'data.@id' }],
])('--field %s', (flag, rule) => {
  expect(fieldsOf([flag])).toEqual({ f: rule })
})

test('a field given again is a fallback, which does not inherit the attribute', () => {
  expect(fieldsOf(['f=a@title', 'f=h1', 'f=h2'])).toEqual({
    f: { css: 'a', attr: 'title', or: { css: 'h1', attr: '', or: { css: 'h2' } } },
  })
})

test.each(['h1', 'f=', '=h1', 'a[rel=next]', 'f:money=.price'])('--field %s is refused', (flag) => {
  expect(() => fieldsOf([flag])).toThrow(`--field "${flag}"`)
})

test('a URL after --follow is a URL', async () => {
  const request = await jobRequestOf([], { follow: ['https://shop.example/'] })
  expect(request).toMatchObject({ urls: ['https://shop.example/'], follow: true })
})

test.for([
  [{ paginate: 'https://shop.example/' }, true],
  [{ paginate: 'a.next' }, { link: 'a.next' }],
  [{ pageParam: 'page' }, { param: 'page' }],
] as const)('%j says how to page', async ([flags, paginate]) => {
  expect((await jobRequestOf(['shop.example'], flags)).paginate).toEqual(paginate)
})

test('a --job file gives what no flag does, also as Notepad saves it', async () => {
  const path = join(mkdtempSync(join(tmpdir(), 'treadlight-job-')), 'job.json')
  onTestFinished(() => rmSync(dirname(path), { recursive: true }))
  const entry = { url: 'court.example', steps: [{ form: 'form' }] }
  writeFileSync(path, `\ufeff${JSON.stringify({ urls: [entry], name: 'a', cookies: true })}`)
  expect(await jobRequestOf(['shop.example'], { job: path, name: 'b' })).toEqual({
    urls: [entry, 'https://shop.example/'],
    name: 'b',
    cookies: true,
  })
  writeFileSync(path, '{ urls: [] }')
  await expect(jobRequestOf([], { job: path })).rejects.toThrow('cannot be read as JSON')
})

const counts = { fetched: 9, skipped: 0, failed: 1, pending: 20 }
const estimate = { endsAt: new Date(40_000).toISOString(), isLowerBound: false }
const job = { status: 'running', counts, estimate, inputs: { total: 40, started: 30 } } as any

test('the progress line gives the percentage done and the time left', () => {
  expect(progressLine(job, 10_000)).toBe('█████░░░░░░░░░░░░░░░ 10/40 pages, 1 failed, about 30 s left')
  const growing = { ...job, estimate: { ...estimate, isLowerBound: true } }
  expect(progressLine(growing, -9_000_000)).toMatch(/, at least 2 h 31 min left$/)
  expect(progressLine(job, 41_000)).toMatch(/1 failed$/)
})

test('the bar stays within a narrow terminal, and is erased at the end', () => {
  const written: string[] = []
  const terminal = { isTTY: true, columns: 27, write: (text) => written.push(text) }
  const bar = progressBar(terminal as any, 'xterm')
  bar.show(job)
  bar.clear()
  expect(written).toEqual(['\r\x1b[K█████░░░░░░░░░░░░░░░ 10/40', '\r\x1b[K'])
})

test('--variants, --extra and --omit reach the rules', async () => {
  const flags = { preset: 'product', variants: true, extra: ['image'], omit: ['.ad'] } as const
  const { extract } = await jobRequestOf(['shop.example'], flags)
  expect(extract).toMatchObject({ variants: true, extras: ['image'], omit: ['.ad'] })
  await expect(jobRequestOf(['shop.example'], { ...flags, preset: 'article' })).rejects.toThrow(
    'need --preset product',
  )
})
