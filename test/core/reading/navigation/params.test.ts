import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  encodeForm,
  MULTIPART,
  PLAIN_TEXT,
  URL_ENCODED,
} from '../../../../apps/core/reading/navigation/encoding.ts'
import { formPost, jsonPost, paramOf, withParam } from '../../../../apps/core/reading/navigation/params.ts'

const url = 'https://jobs.example/list'

test.each([
  ['', 'page', 2, '?page=2'],
  ['?a=%7e+b&&page=1&flag#/top', 'page', 2, '?a=%7e+b&&page=2&flag#/top'],
  ['?page[number]=1', 'page[number]', 2, '?page[number]=2'],
  ['?q=%E9', 'after', 'a+b/c= d&', '?q=%E9&after=a%2Bb%2Fc%3D%20d%26'],
])('in the query %s, sets %s', (query, name, value, expected) => {
  const next = withParam({ url: url + query }, name, value)
  expect(next).toEqual({ url: url + expected })
  expect(paramOf(next, name)).toBe(String(value))
})

test.each([
  [
    '{ "id": 12345678901234567890, "p": {"at": 0 } }',
    'p.at',
    20,
    '{ "id": 12345678901234567890, "p": {"at": 20 } }',
  ],
  ['{"page":"1"}', 'page', 2, '{"page":"2"}'],
  ['{"q":"\\"}"}', 'a.b', [1, 'x'], '{"q":"\\"}","a":{"b":[1,"x"]}}'],
  ['{"variables":null}', 'variables.after', 'c', '{"variables":{"after":"c"}}'],
  ['{"requests":[{"page":0}]}', 'requests.0.page', 1, '{"requests":[{"page":1}]}'],
  ['[{"page":0}]', 'page', 1, '[{"page":1}]'],
  ['{"page.size":1}', 'page.size', 2, '{"page.size":2}'],
  ['{"after":0}', 'after', '12345678901234567890', '{"after":12345678901234567890}'],
])('in %s, sets %s', (body, name, value, expected) => {
  expect(withParam({ url, post: { type: 'application/json', body } }, name, value).post?.body).toBe(expected)
})

test("a POST's parameter is in its body, unless only the query has it", () => {
  const post = formPost({ q: 'é', tag: [1, 2], all: true })
  expect(withParam({ url, post }, 'page', 2).post?.body).toBe('q=%C3%A9&tag=1&tag=2&all=true&page=2')
  expect(withParam({ url: `${url}?page=1`, post }, 'page', 2)).toEqual({ url: `${url}?page=2`, post })
  expect(withParam({ url: `${url}?q=1`, post }, 'q', 2).url).toBe(`${url}?q=1`)
  expect(paramOf({ url, post }, 'page')).toBeUndefined()
})

test.each([URL_ENCODED, MULTIPART, PLAIN_TEXT])('edits a form sent as %s in its own charset', (type) => {
  for (const charset of ['utf-8', 'shift_jis']) {
    const bytesOf = ({ body, isBase64 }: any) =>
      Buffer.from(body, isBase64 ? 'base64' : 'utf8')
        .toString('latin1')
        .replace(/Boundary\w+/g, '')
    const first = {
      url,
      post: encodeForm(
        [
          ['頁', '一'],
          ['q', '表'],
        ],
        type,
        charset,
      ),
    }
    const next = withParam(withParam(first, '頁', '二'), 'n', 3)
    expect(paramOf(next, '頁')).toBe('二')
    expect(bytesOf(next.post)).toBe(
      bytesOf(
        encodeForm(
          [
            ['頁', '二'],
            ['q', '表'],
            ['n', '3'],
          ],
          type,
          charset,
        ),
      ),
    )
  }
})

test('setting a value in any JSON object changes nothing else', () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue())
  const property = fc.property(object, fc.jsonValue(), (before, value) => {
    const next = withParam({ url, post: jsonPost({ ...before, paging: { size: 5 } }) }, 'paging.at', value)
    expect(next.post?.body).toBe(JSON.stringify({ ...before, paging: { size: 5, at: value } }))
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
