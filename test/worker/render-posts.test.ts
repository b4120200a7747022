import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createPostCheck, LARGEST_POST_BYTES } from '../../apps/worker/render/posts.ts'
import { refusal, refusalWarnings } from '../../apps/worker/render/refusals.ts'

const PAGE = 'https://www.shop.example/'
const JSON_TYPE = 'application/json'
const FORM_TYPE = 'application/x-www-form-urlencoded'
const MULTIPART = 'multipart/form-data; boundary=b'
const bytes = Buffer.from('<input name="secret_word" type=password>')
const check = createPostCheck({ url: PAGE, status: 200, headers: {}, bytes }, ['/api'])
const verdict = async (type: string, body: string) =>
  (await check({ url: `${PAGE}api`, headers: { 'content-type': type }, body: Buffer.from(body) }))?.message ??
  'sent'
const part = (disposition: string) =>
  `--b\r\nContent-Disposition: form-data; ${disposition}\r\n\r\na\r\n--b--\r\n`

test.each([
  [JSON_TYPE, '{"q":"password","passport":1,"bypass":2,"passwordProtected":false}', 'sent'],
  [FORM_TYPE, 'q=password+manager&page=2', 'sent'],
  [MULTIPART, part('name="q"'), 'sent'],
  ['', '', 'sent'],
  [JSON_TYPE, '{"variables":{"user":{"newPassword":"a"}}}', 'password'],
  [JSON_TYPE, '{"query":"mutation { login(password: \\"a\\") { id } }"}', 'password'],
  [JSON_TYPE, JSON.stringify({ variables: '{"pwd":"a"}' }), 'password'],
  [FORM_TYPE, 'user%5Bpassword%5D=', 'password'],
  [FORM_TYPE, '{"password":"a"}', 'password'],
  [FORM_TYPE, 'secret_word=a', 'password'],
  ['text/plain', 'name=a&pass=b', 'password'],
  ['text/xml', '<login><x:Password>a</x:Password></login>', 'password'],
  [MULTIPART, part('name="password"'), 'password'],
  [MULTIPART, part('name="cv"; filename="cv.txt"'), 'has a file'],
  ['image/png', 'a', 'has a file'],
  [MULTIPART, 'broken', 'could not be checked'],
])('a POST of %s with %j: %s', async (type, body, expected) => {
  expect(await verdict(type, body)).toContain(expected)
})

test("a POST's body is bounded", async () => {
  expect(await verdict(JSON_TYPE, 'a'.repeat(LARGEST_POST_BYTES))).toBe('sent')
  expect(await verdict(JSON_TYPE, 'a'.repeat(LARGEST_POST_BYTES + 1))).toContain('256 KiB')
})

test('a password is found among any other values', async () => {
  const property = fc.asyncProperty(fc.jsonValue(), fc.string(), async (other, password) => {
    expect(await verdict(JSON_TYPE, JSON.stringify([other, { other, password }]))).toContain('password')
  })
  await fc.assert(property, { seed: 7, numRuns: 100 })
})

test('warnings stay few, short and storable, and have no query', () => {
  const refused = fc.record({ path: fc.webPath(), cause: fc.string({ unit: 'binary', maxLength: 500 }) })
  const property = fc.property(fc.array(refused, { maxLength: 30, size: 'max' }), (list) => {
    const refusals = list.map(({ path, cause }) => ({
      what: 'GET',
      url: `${PAGE}%00${path}?secret`,
      reason: refusal(cause),
    }))
    const warnings = refusalWarnings(refusals, PAGE)
    expect(warnings.length).toBeLessThanOrEqual(9)
    for (const { message } of warnings) {
      expect(message.length).toBeLessThan(1200)
      expect(message.isWellFormed() && !message.includes('\0') && !message.includes('secret')).toBe(true)
    }
  })
  fc.assert(property, { seed: 7, numRuns: 30 })
})
