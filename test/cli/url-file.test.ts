import { gzipSync } from 'node:zlib'
import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { UsageError } from '../../apps/cli/exit-codes.ts'
import { parseUrlFile } from '../../apps/cli/url-file.ts'

const A = 'https://shop.example/a'
const B = 'https://shop.example/b'

function read(content: string | Buffer, name = 'list.csv', column?: string) {
  return parseUrlFile(Buffer.from(content), name, column)
}

describe('a list', () => {
  test.each([
    ['blank lines and comments', `# mine\n\n  ${A}  # cheap\n// later\n#${A}x\n${B}`],
    ['old Mac line ends', `${A}\r${B}\r`],
    ['a title and a header', `Watch list, December\nprices.csv\n\nURL\n${A}\n${B}\n`],
    ['bullets', `- ${A}\n2. ${B}`],
    ['quotes and commas, as in JSON', `[\n  "${A}",\n  "${B}"\n]`],
    ['one line', `${A}, ${B}`],
    ['one line without spaces', `${A},${B}`],
    ['empty columns', `url;;\n${A};;\n;;\n${B};;\n`],
    ['no schemes', 'shop.example/a\nshop.example/b'],
    ['repeats', `${A}\n${B}\n${A}#reviews`],
    ['colour codes and a stray NUL', `\x1b[01;31m\x1b[K${A}\x1b[m\n${B}\0`],
    ['two files joined', `\uFEFFurl\r\n${A}\r\n\uFEFFurl\r\n${B}\r\n\x1a`],
  ])('with %s', (_, text) => {
    for (const name of ['list.txt', 'list.csv'])
      expect(read(text, name).urls).toEqual([{ url: A }, { url: B }])
  })

  test.each([`${A},1,2\n${B}`, `url\n${A},1,2\n${B},3,4`, `"${A},1,2"\n"${B},3,4"`])(
    'keeps the commas of its URLs in %j',
    (text) => {
      for (const name of ['list.txt', 'list.csv'])
        expect(read(text, name).urls[0]).toEqual({ url: `${A},1,2` })
    },
  )

  test.each([`${A}?q=["a"]`, `${A}?q=['a']`, `${A}?a='1',${B}`])(
    'keeps the quotes and brackets of %s',
    (url) => {
      expect(read(`${url}\n${B}`, 'list.txt').urls).toEqual([{ url: new URL(url).href }, { url: B }])
    },
  )

  test('keeps a URL that has another in its query', () => {
    expect(read(`${A}?from=x,${B}\n${B}`, 'list.txt').urls[0]).toEqual({ url: `${A}?from=x,${B}` })
  })
})

describe('a table', () => {
  const rows = [
    { url: A, meta: { sku: '007', name: 'Café, 5 €' } },
    { url: B, meta: { sku: '008', name: 'Pan' } },
  ]
  const csv = `sku,url,name\r\n007,${A},"Café, 5 €"\r\n008,${B},Pan\r\n`

  test.each([
    ['UTF-8 and a mark', `\uFEFF${csv}`],
    ['windows-1252', iconv.encode(csv, 'windows-1252')],
    ['UTF-16', iconv.encode(csv, 'utf-16le', { addBOM: true })],
    ['lines joined from two encodings', Buffer.concat([Buffer.from(csv), iconv.encode(csv, 'windows-1252')])],
    ['semicolons', `sep=;\nsku;Link;name\n007;${A};Café, 5 €\n008;${B};Pan`],
    ['tabs', `sku\tProduct URL\tname\n007\t${A}\tCafé, 5 €\n008\t${B}\tPan`],
    ['titles', `Product links,,\nSource,https://intranet.example/report\n,,\n${csv}`],
    ['a total', `${csv}Total,2,\n`],
    ['comments', `# made by "hand, today\n${csv}#009,${A}x,Old\n`],
    ['spaces', `sku, url, name\n007, ${A} , "Café, 5 €"\n008, ${B}, Pan`],
    ['another language', `sku;Adresse;name\n007;${A};Café, 5 €\n008;${B};Pan`],
    ['formulas', `sku;url;name\n="007";"=HYPERLINK(""${A}"";""see"")";Café, 5 €\n008;${B};Pan`],
    ['the header repeated', csv + csv],
  ])('with %s', (_, content) => {
    expect(read(content).urls).toEqual(rows)
    expect(read(content, 'standard input').urls).toEqual(rows)
  })

  test.each([
    [`${A},x\n${B},y`, 'list.csv', { column2: 'x' }],
    [`x,${A}\ny,${B}`, 'list.txt', { column1: 'x' }],
    [`#,url\n1,${A}`, 'list.csv', { '#': '1' }],
    [`order,url\n#1001,${A}`, 'list.csv', { order: '#1001' }],
    [`shop,page,image\nshop.example,${A},${B}`, 'list.csv', { shop: 'shop.example', image: B }],
    [`url,tag,tag\n${A},x,y`, 'list.csv', { tag: 'x', tag_3: 'y' }],
  ])('names the other columns of %j', (text, name, meta) => {
    expect(read(text, name).urls[0]).toEqual({ url: A, meta })
  })

  test('says that it took a file for windows-1252', () => {
    expect(read(iconv.encode(csv, 'windows-1252')).notes).toEqual([expect.stringContaining('windows-1252')])
    expect(read(csv).notes).toEqual([])
  })

  test('takes the column that is asked for', () => {
    const text = `ours,theirs\n${A},${B}`
    for (const column of ['Theirs', '2']) {
      expect(read(text, 'list.csv', column).urls).toEqual([{ url: B, meta: { ours: A } }])
    }
    expect(() => read(text, 'list.csv', 'price')).toThrow('one of: ours, theirs')
  })

  test('notes each row that it leaves out', () => {
    const { urls, notes } = read(`sku,url\n1,\n2,${A}\n3,n/a\n4,${A}\n#5,${B}\n`)
    expect(urls).toEqual([{ url: A, meta: { sku: '2' } }])
    expect(notes.map((note) => /line (\d+):/.exec(note)?.[1])).toEqual(['2', '4', '5', '6'])
  })

  test('gives back whatever a spreadsheet wrote', () => {
    const cell = fc.stringMatching(/^[a-zé0-9][a-zé0-9 ,;"|#\n]{0,12}[a-z0-9]$/)
    const cells = fc.array(cell, { minLength: 1, maxLength: 5 })
    const delimiters = fc.constantFrom(',', ';', '\t')
    const encodings = fc.constantFrom('utf8', 'utf-16le', 'windows-1252')
    const property = fc.property(cells, delimiters, encodings, (notes, delimiter, encoding) => {
      const table = notes.map((note, index) => ({ note, url: `${A}?ids=${index},9` }))
      const bytes = iconv.encode(stringify(table, { header: true, delimiter }), encoding, { addBOM: true })
      expect(read(bytes).urls).toEqual(table.map(({ url, note }) => ({ url, meta: { note } })))
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })
})

test.each([
  ['a workbook', 'PK\x03\x04rest', /workbook.*Save the sheet as CSV/],
  ['a compressed file', gzipSync(A), /gunzip/],
  [
    'UTF-16 without a mark',
    iconv.encode(A, 'utf-16be'),
    /UTF-16 without a byte-order mark. Save it as UTF-8/,
  ],
  ['UTF-32', iconv.encode(A, 'utf-32le', { addBOM: true }), /UTF-32/],
  ['an empty file', 'url\n', /has no URLs/],
  ['a mistyped first URL', `htps://shop.example/a\n${B}`, /line 1: "htps:.*only http and https/],
  ['a note beside a URL', `${A}\n${B} the blue one`, /line 2: .*put # before a note/],
  ['commas that may be columns', `${A},1\n${B},2`, /line 1: .*"url" alone, or "url,name"/],
  ['two columns of URLs', `ours,theirs\n${A},${B}`, /line 1: .*--url-column "ours"/],
  ['a comma without quotes', `url,name\n${A},x\n${B}?ids=1,2,y`, /line 3: it has 3 values.*quotes/],
  ['an open quote', `url,name\n${A},x\n${B},"y\n${A}2,z`, /line 3: a quote/],
  ['a password', `${A}\nhttps://me:secret@shop.example/`, /line 2: its text is not a usable URL/],
  ['too many URLs', Array.from({ length: 100_001 }, (_, index) => A + index).join('\n'), /100,000/],
])('refuses %s, and says how to fix it', (_, content, message) => {
  expect(() => read(content, 'list.txt')).toThrow(message)
})

test('any text gives URLs or a message', () => {
  const piece = fc.constantFrom(A, 'url', 'shop.example', ',', ';', '\t', '"', '\n', '#', ' ', 'x', 'sep=;')
  const property = fc.property(fc.array(piece, { maxLength: 25 }), (pieces) => {
    try {
      return read(pieces.join('')).urls.every(({ url }) => URL.canParse(url))
    } catch (error) {
      return error instanceof UsageError
    }
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
