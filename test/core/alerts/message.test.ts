import fc from 'fast-check'
import { expect, test } from 'vitest'
import { messageOf } from '../../../apps/core/alerts/message.ts'
import { TEXT_STYLES } from '../../../apps/core/alerts/text-styles.ts'

function cut(name: string, pageUrl = 'https://shop.example/kettle') {
  const diff = [{ field: 'price', before: 80, after: 61 }]
  return { key: null, host: 'shop.example', pageUrl, kind: 'changed', fields: { name, price: 61 }, diff }
}

function message(style: keyof typeof TEXT_STYLES, changes, count = changes.length) {
  const data: any = { alert: 'Drops', when: [], jobId: 'J', series: 'shops', count, changes, trouble: [] }
  return messageOf({ type: 'alert', timestamp: '', data }, TEXT_STYLES[style], 'https://crawl.example')
}

test('a message has names, both values and links', () => {
  expect(message('email', [cut('Kettle')], 1200)).toMatchObject({
    title: 'Drops: 1,200 changes in shops',
    body: [
      '• Kettle',
      '  price: 80 → 61 (-23.8%)',
      '  https://shop.example/kettle',
      '1,199 more not shown.',
      '',
      'https://crawl.example/#/jobs/J/changes',
    ].join('\n'),
  })
})

test('a redirect is named, and neither it nor a new currency gets a percentage', () => {
  const change = cut('Kettle')
  const lines = (more: object) => message('email', [{ ...change, ...more }]).body.split('\n  ')
  const [from, to] = [change.pageUrl, 'https://shop.example/oven']
  expect(lines({ redirect: { from, to } }).slice(1, -1)).toEqual([
    'price: 80 → 61',
    `The page now redirects to ${to}`,
    'So these values may be those of something else.',
  ])
  expect(lines({ redirect: { from: to, to: from } })).toContain(`The page no longer redirects to ${to}`)
  const diff = [...change.diff, { field: 'currency', before: 'EUR', after: 'GBP' }]
  expect(lines({ diff }).slice(1, -1)).toEqual(['currency: EUR → GBP', 'price: 80 → 61'])
})

test("a listing's item links to itself, unless that leads off the site", () => {
  const linked = (url: string) =>
    message('email', [{ ...cut('Kettle', 'https://shop.example/all'), fields: { url } }]).body
  expect(linked('https://www.shop.example/kettle')).toContain('  https://www.shop.example/kettle\n')
  expect(linked('https://other.example/kettle')).toContain('  https://shop.example/all\n')
})

const LOUD = '<!channel> <@1> @everyone\n# *a* _b_ [c](https://x.example)'

test('crawled text mentions no one and formats nothing', () => {
  const change = cut(LOUD, 'https://shop.example/@here/[a](b)?c&d')
  const slack = message('slack', [change]).body
  expect(slack).toContain('&lt;!channel&gt;')
  expect(slack).toContain('https://shop.example/%40here/%5Ba%5D%28b%29?c&amp;d')
  expect(slack).not.toMatch(/[<>]|@\w|^#|https:\/\/x/m)
  expect(message('apprise', [change]).body).not.toMatch(/[<>*_[\]]|@\w|^#|https:\/\/x/m)
  expect(message('apprise', [cut('AB_12')]).body).toContain('AB_12')
})

test('a message of any text fits its channel, and is cut between characters', () => {
  const name = fc.string({
    unit: fc.constantFrom('😀', '&', '@', '*', 'a', '\n'),
    maxLength: 300,
    size: 'max',
  })
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 60, size: 'max' }), (names) => {
      for (const style of ['slack', 'ntfy', 'apprise'] as const) {
        const { title, body } = message(
          style,
          names.map((each) => cut(each)),
        )
        expect(Buffer.byteLength(`${title}\n${body}`)).toBeLessThanOrEqual(TEXT_STYLES[style].maxBytes)
        expect(body.isWellFormed()).toBe(true)
        expect(body).toContain('80 → 61')
      }
    }),
  )
})
