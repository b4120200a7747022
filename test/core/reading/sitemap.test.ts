import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import {
  PIECE_LENGTH,
  readSitemap,
  SITEMAP_MAX_BYTES,
  SITEMAP_MAX_URLS,
} from '../../../apps/core/reading/sitemap/sitemap.ts'

const SITE = 'https://shop.example'
const read = (body, limit) => readSitemap({ url: `${SITE}/map.xml.gz`, bytes: Buffer.from(body), limit })
const numbered = (count) => Array.from({ length: count }, (_, index) => `${SITE}/item/${index}/view`)
const urlset = (locs) => `<urlset>${locs.map((loc) => `<url><loc>${loc}</loc></url>`).join('')}</urlset>`
const whole = (...paths) => ({ pages: paths.map((path) => SITE + path), sitemaps: [], problem: null })

test.each([
  ['entities', urlset([`${SITE}/a?x=1&amp;y=&#50;`]), ['/a?x=1&y=2']],
  ['bare ampersands', urlset([`${SITE}/a?x=1&copy=2&y`, `${SITE}/b;c`]), ['/a?x=1&copy=2&y', '/b;c']],
  ['CDATA and spaces', urlset([`\n <![CDATA[${SITE}/a?x&amp;y]]>\u00a0`]), ['/a?x&amp;y']],
  ['prefixes and capitals', `<S:URLSET><S:URL><S:LOC>${SITE}/a</S:LOC></S:URL></S:URLSET>`, ['/a']],
  [
    'images and bad dates',
    `<urlset><url><i:image><i:loc>${SITE}/1.png</i:loc></i:image><image><loc>${SITE}/2.png</loc></image><loc>${SITE}/a</loc><lastmod>never</lastmod><xhtml:link href="${SITE}/de"/></url></urlset>`,
    ['/a'],
  ],
  [
    'junk before and after',
    `<br><b>Warning</b>: a < b\n<?xml version="1.0"?>${urlset([`${SITE}/a`])}<p>0.2 s`,
    ['/a'],
  ],
  [
    'comments and stray tags',
    `<urlset><!-- <url><loc>${SITE}/old</loc></url> --></p><url><loc>${SITE}/a</url><url>${SITE}/b</url></urlset>`,
    ['/a', '/b'],
  ],
  ['repeats and relative paths', urlset([`${SITE}/a#top`, '/a', '/b']), ['/a', '/b']],
  ['no entries', '<urlset/>', []],
  ['text', `\uFEFF${SITE}/a?x&amp;y\r\n\r\n  ${SITE}/voilà\r${SITE}/c`, ['/a?x&amp;y', '/voil%C3%A0', '/c']],
  [
    'RSS',
    `<rss><channel><link>${SITE}/</link><item><guid>${SITE}/?p=1</guid><link>${SITE}/a</link></item><item><guid>${SITE}/b</guid></item><item><guid>7</guid></item></channel></rss>`,
    ['/a', '/b'],
  ],
  [
    'Atom',
    `<feed><link href="${SITE}/"/><entry><source><link href="/from"/></source><link rel="enclosure" href="/a.mp3"/><link href='/a?x&amp;y'/></entry></feed>`,
    ['/a?x&y'],
  ],
])('reads %s, gzipped or not', async (_, body, paths) => {
  expect(await read(body)).toEqual(whole(...paths))
  expect(await read(gzipSync(body))).toEqual(whole(...paths))
})

test('an index gives sitemaps, not pages', async () => {
  const index = `<sitemapindex><sitemap><loc>${SITE}/1.xml</loc></sitemap></sitemapindex>`
  expect(await read(index)).toEqual({ pages: [], sitemaps: [`${SITE}/1.xml`], problem: null })
})

test.each([
  ['utf-16le', '\uFEFF', '日本'],
  ['utf-16be', '<?xml version="1.0"?>', '日本'],
  ['shift_jis', '<?xml version="1.0" encoding="Shift_JIS"?>', '日本'],
  ['windows-1252', '', '€é'],
  ['windows-1252', '<?xml version="1.0" encoding="UTF-8"?>', '€é'],
  ['windows-1251', '\n <?xml version="1.0" encoding="windows-1251"?>', 'Да'],
  ['utf-8', '<?xml version="1.0" encoding="UTF-16"?>', 'é'],
  ['utf-8', '<?xml version="1.0" encoding="nonsense"?>', 'é'],
])('reads %s after %j', async (encoding, start, word) => {
  expect(await read(iconv.encode(start + urlset([`${SITE}/${word}`]), encoding))).toEqual(
    whole(`/${encodeURI(word)}`),
  )
})

test('a sitemap that hides its encoding says so, and gives no garbled URL', async () => {
  const listed = urlset([`${SITE}/a`, `${SITE}/é`])
  const problem = expect.stringContaining('encoding')
  const mislabelled = `<?xml version="1.0" encoding="ISO-2022-KR"?>${listed.replace('é', '\x0e0!\x0f')}`
  expect(await read(mislabelled)).toMatchObject({ pages: [`${SITE}/a`], problem })
  for (const encoding of ['utf-16le', 'utf-16be'])
    expect(await read(iconv.encode(listed, encoding))).toMatchObject({ pages: [], problem })
})

test('a stray byte of windows-1252 garbles no address in UTF-8', async () => {
  const bytes = Buffer.concat([Buffer.from('<!-- © -->', 'latin1'), Buffer.from(urlset([`${SITE}/café`]))])
  expect(await read(bytes)).toEqual(whole('/caf%C3%A9'))
})

test('a chunk may end anywhere', async () => {
  const entries = `<url><!-- <loc>/no</loc> --><loc>${SITE}/é?a&amp;b<![CDATA[&c]]></loc></url></urlset>`
  for (let before = 0; before <= entries.length; before++) {
    expect(await read('<urlset>'.padEnd(PIECE_LENGTH - before) + entries)).toEqual(whole('/%C3%A9?a&b&c'))
  }
})

test.each([
  ['', 'empty'],
  ['<!doctype html><html><a href="https://shop.example/a">Not found</a>', 'not a sitemap'],
  [urlset(['ftp://shop.example/a', 'javascript:void 0', 'None']), '3 were ignored'],
  [`<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]>${urlset(['&e;'])}`, '1 were ignored'],
])('says what is wrong with %j', async (body, problem) => {
  expect(await read(body)).toEqual({ pages: [], sitemaps: [], problem: expect.stringContaining(problem) })
})

test.each([
  ['XML', Buffer.from(urlset(numbered(400)))],
  ['gzipped XML', gzipSync(urlset(numbered(400)))],
  ['gzipped text', gzipSync(numbered(400).join('\n'))],
])('%s cut short keeps its whole URLs and no half one', async (_, bytes) => {
  const property = fc.asyncProperty(
    fc.integer({ min: bytes.length >> 1, max: bytes.length - 2 }),
    async (length) => {
      const { pages, problem } = await read(bytes.subarray(0, length))
      expect(pages.length).toBeGreaterThan(100)
      expect(pages).toEqual(numbered(pages.length))
      expect(problem).toContain('may be missing')
    },
  )
  await fc.assert(property, { seed: 9, numRuns: 50 })
})

test('stops at the limit, before it meets later damage', async () => {
  const bytes = gzipSync(urlset(numbered(20_000))).subarray(0, -500)
  expect(await read(bytes, 3)).toEqual({ pages: numbered(3), sitemaps: [], problem: null })
})

test('stops at 50,000 URLs', async () => {
  expect((await read(numbered(SITEMAP_MAX_URLS).join('\n'))).problem).toBeNull()
  const { pages, problem } = await read(numbered(SITEMAP_MAX_URLS + 1).join('\n'))
  expect([pages.length, problem]).toEqual([SITEMAP_MAX_URLS, expect.stringContaining('50,000')])
})

test('inflates no more than 50 MB', async () => {
  const megabyte = gzipSync(Buffer.alloc(2 ** 20, ' '))
  const padding = Array.from({ length: SITEMAP_MAX_BYTES / 2 ** 20 }, () => megabyte)
  const bytes = Buffer.concat([gzipSync(urlset(['/early'])), ...padding, gzipSync(urlset(['/late']))])
  expect(await read(bytes)).toEqual({ ...whole('/early'), problem: expect.stringContaining('50 MB') })
})

test('any bytes give only http(s) URLs', async () => {
  const word = fc.constantFrom(
    '<urlset>',
    '<feed>',
    '<entry>',
    '<url>',
    '<loc>',
    '</loc>',
    '<link href="',
    '"/>',
    '<![CDATA[',
    ']]>',
    '<!--',
    '&#xd800;',
    SITE,
    '//',
    '\n',
  )
  const piece = fc.oneof(
    { arbitrary: word.map((text) => Buffer.from(text)), weight: 4 },
    fc.uint8Array({ maxLength: 3 }),
  )
  const start = fc.constantFrom([], [0x1f, 0x8b], [0xff, 0xfe]).map((bytes) => Buffer.from(bytes))
  const property = fc.asyncProperty(
    start,
    fc.array(piece, { maxLength: 40, size: 'max' }),
    async (first, pieces) => {
      const { pages, sitemaps } = await read(Buffer.concat([first, ...pieces]))
      expect([...pages, ...sitemaps].filter((url) => !/^https?:$/.test(new URL(url).protocol))).toEqual([])
    },
  )
  await fc.assert(property, { seed: 10, numRuns: 1000 })
})
