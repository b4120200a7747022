import { expect, test } from 'vitest'
import { pastedUrls, without } from '../../apps/dashboard/composer/pasted-urls.ts'

const urlsIn = (text: string) => pastedUrls(text).urls.map((entry) => entry.text)
const cleaned = (text: string) => without(text, pastedUrls(text).bad)

test.each([
  ['a.example/1,b.example/2', ['a.example/1', 'b.example/2']],
  ['a.example/1, a.example/2,\na.example/3', ['a.example/1', 'a.example/2', 'a.example/3']],
  ['http://a.example/?id=1,http://a.example/?id=2', ['http://a.example/?id=1', 'http://a.example/?id=2']],
  ['http://a.example/#/1\nhttp://a.example/#/2', ['http://a.example/#/1', 'http://a.example/#/2']],
  ['Name,URL,Price\nKettle,a.example/1,12\n"Pot, large",a.example/2,9', ['a.example/1', 'a.example/2']],
])('%j is read as several URLs', (text, urls) => {
  expect(urlsIn(text)).toEqual(urls)
})

test.each(['http://a.example/?from=a,http://b.example/', 'http://a.example/1 Kettle'])(
  '%s is one URL, with a note',
  (text) => {
    expect(pastedUrls(text)).toMatchObject({ urls: [{ text }], notes: [expect.stringMatching(/^line 1/)] })
  },
)

test('every bad line is named, and dropping them leaves the rest as it was', () => {
  const text =
    '# mine\na.example/1\nkettle\n\nftp://a.example/\nhttp://me:pw@a.example/\na.example/\ud83d\na.example/2'
  const { bad, problem } = pastedUrls(text)
  expect(bad.map(({ line }) => line)).toEqual([3, 5, 6, 7])
  expect(problem).toMatch(/^Line 3: "kettle" is not a usable URL.* 3 more lines/)
  expect(bad.map((entry) => entry.problem).join()).not.toContain('pw')
  expect(cleaned(text)).toBe('# mine\na.example/1\n\na.example/2')
})

test('dropping a bad URL keeps the others on its line', () => {
  expect(urlsIn(cleaned('http://a.example/1, http://a..example/, http://a.example/2'))).toEqual([
    'http://a.example/1',
    'http://a.example/2',
  ])
})

test("a table's bad rows are dropped whole, and its header stays", () => {
  const text = 'name,url\n"Two\nlines",htp://a.example/1\nPot,a.example/2\nPan, large,a.example/3'
  expect(pastedUrls(text).bad.map(({ line }) => line)).toEqual([2, 5])
  expect(cleaned(text)).toBe('name,url\nPot,a.example/2')
})
