import { expect, test } from 'vitest'
import { tryRobots } from '../../apps/core/robots-trial/try-robots.ts'

const FILE = `User-agent: *
Disallow: /checkout
Disallow: /*.zip$
Disallow: /*?sort=
Disallow: /shop

User-agent: Googlebot
User-agent: Slurp
Disallow: /private

User-agent: PriceWatch
Disallow: /

User-agent: googlebot
Disallow: /drafts`

const WEBKIT = 'AppleWebKit/537.36 (KHTML, like Gecko)'
const PHONE = `Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) ${WEBKIT} Chrome/130.0 Mobile Safari/537.36`

test.each([
  ['Mozilla/5.0 (compatible; Googlebot/2.1)', 'Googlebot', 7],
  [`${PHONE} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)`, 'Googlebot', 7],
  [`Mozilla/5.0 ${WEBKIT}; compatible; Chat-User/1.0; +https://chat.example/googlebot`, 'Chat-User', 1],
  [`${PHONE} (Fruitbot/0.1; +http://fruit.example/go)`, 'Fruitbot', 1],
  [`${PHONE} PriceWatch/2`, 'PriceWatch', 11],
  [`${PHONE} (compatible; Leaf;+https://leaf.example)`, 'Leaf', 1],
  ['Mozilla/5.0 (compatible; MSIE 9.0; Windows NT 6.1; Oldspider)', 'Oldspider', 1],
  ['Chatbot (like Googlebot; slurp@chat.example)', 'Chatbot', 1],
  ['"User-Agent: pricewatch/2.0"', 'pricewatch', 11],
  ['Chrome', 'Chrome', 1],
  ['*', '*', 1],
])('%s is the crawler %s', (typed, agent, line) => {
  expect(tryRobots(FILE, '/', typed)).toMatchObject({ agent, group: { line }, notes: [] })
})

test.each([
  ['Scrapy/2.11 PriceWatch/1.0', 'PriceWatch', /several names.*To test Scrapy/],
  ['Googlebot, PriceWatch', 'Googlebot', /To test PriceWatch/],
  ['One/1 Two/2', 'One', /None has a group/],
  ['Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.example/slurp)', 'Slurp', /several names/],
  [PHONE, 'Mozilla', /a browser’s/],
  ['Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0', 'Mozilla', /a browser’s/],
  ['Googlebot-Image/1.0', 'Googlebot-Image', /line 7 was not used/],
])('%s is read as %s, with a note', (typed, agent, note) => {
  expect(tryRobots(FILE, '/', typed)).toMatchObject({ agent, notes: [expect.stringMatching(note)] })
})

test.each([
  ['checkout.php', '/checkout.php', false, 'part of the path'],
  ['checkout/pay', '/checkout/pay', false, 'part of the path'],
  ['./checkout', '/checkout', false, 'part of the path'],
  ['index.php/a b?sort=1#top', '/index.php/a%20b?sort=1', false, 'part of the path'],
  ['?sort=price', '/?sort=price', false, 'part of the path'],
  ['Special:Search', '/Special:Search', true, 'part of the path'],
  ['backup.zip', '/backup.zip', false, 'part of the path'],
  ['//checkout', '//checkout', true, 'part of the path'],
  ['shop.example', '/', true, 'a host'],
  ['shop.pl/checkout', '/checkout', false, 'a host'],
  ['//shop.example/checkout', '/checkout', false, 'a host'],
  ['www.shop.corp/checkout', '/checkout', false, 'a host'],
  ['intranet:8080/checkout', '/checkout', false, 'a host'],
  [' "/checkout" ', '/checkout', false, null],
  ['<HTTPS://Shop.example/%63heckout>', '/checkout', false, null],
])('%s is the path %s', (typed, path, allowed, readAs) => {
  const notes = readAs ? [expect.stringContaining(`was read as ${readAs}.`)] : []
  expect(tryRobots(FILE, typed, 'Treadlight')).toMatchObject({ path, allowed, notes })
})

test('of a file and a host, the reading that is closed counts', () => {
  expect(tryRobots('User-agent: *\nDisallow: /$', 'shop.pl', 'a')).toMatchObject({
    allowed: false,
    path: '/',
  })
})

test('the group is the one with the deciding line, and a rule outside any has none', () => {
  expect(tryRobots(FILE, '/drafts', 'Googlebot').group).toEqual({ line: 14, text: 'User-agent: googlebot' })
  expect(tryRobots('Disallow: /', '/', 'Googlebot')).toMatchObject({ allowed: true, group: null })
})

test.each(['', 'ftp://shop.example/a', 'https//shop.example/a', 'GET /checkout', 'https://'])(
  '"%s" is refused, and not called allowed',
  (typed) => expect(() => tryRobots(FILE, typed, 'Treadlight')).toThrow(/not a usable URL/),
)
