import { expect, test } from 'vitest'
import { bare, COOKIE_BANNER, framed, jsonLd, posting, product, PROSE, SHELF, verdict } from './site.ts'

const notice = (heading, text = '') => framed(heading, `<h1>${heading}</h1><p>${text}</p>`)
const untitled = (main) => framed('Shop', main)

test.each([
  ['with recommendations', framed('Not found', `<h1>Page not found</h1><h2>Popular now</h2>${SHELF}`)],
  ['a number and a sentence', untitled('<h1>404</h1><p>The page you are looking for does not exist.</p>')],
  ['a number and a label', untitled('<h1>404</h1><h2>Page not found</h2>')],
  ['a number twice', bare('Error 404', '<h1>404</h1>')],
  [
    'a joke under a telling title',
    framed('Page not found', '<h1>Lost in the shed?</h1><a href="/">Home</a>'),
  ],
  ['an apology', untitled("<h1>Oops!</h1><p>We couldn't find that page.</p>")],
  ['a sentence as heading', untitled('<h1>Oops! That page can’t be found.</h1>')],
  ['no heading', bare('Shop', '<p>Sorry, this product is no longer available.</p>')],
  ['a second-level heading', untitled(`<h2>Product not found</h2>${SHELF}`)],
  [
    'a withdrawn product',
    untitled(`<h1>This item is no longer available</h1><h2>Similar items</h2>${SHELF}`),
  ],
  [
    'in a product template',
    untitled('<div itemscope itemtype="https://schema.org/Product"><h1>Product not found</h1></div>'),
  ],
  ...[
    'Seite nicht gefunden',
    'Erreur 404 : page introuvable',
    'Página no encontrada',
    'Página não encontrada',
    'Pagina non trovata',
    'Pagina niet gevonden',
    'Nie znaleziono strony',
    'Sayfa bulunamadı',
    'Страница не найдена',
    '页面不存在',
    'お探しのページは見つかりませんでした',
    '페이지를 찾을 수 없습니다',
    'الصفحة غير موجودة',
  ].map((heading) => [heading, notice(heading)]),
  ['a closed posting', notice('This position has closed', 'See our other openings.')],
  [
    'a notice above the description',
    posting('Welder', '<div class="alert">No longer accepting applications</div>'),
  ],
  ['a notice below the heading', posting('Welder', '', '<p>Sorry, this job has expired.</p>')],
  ['a notice at the end', posting('Welder', '', `${PROSE.repeat(3)}<p>This vacancy is now closed.</p>`)],
  ['an undeclared posting', framed('Welder', `<h1>Welder</h1><p>This position has been filled.</p>${PROSE}`)],
  ['a German posting', posting('Schweißer', '', '<p>Diese Stelle ist leider nicht mehr verfügbar.</p>')],
  ['a French posting', posting('Soudeur', '', '<p>Cette offre n’est plus disponible.</p>')],
])('not found: %s', (_, html) => {
  expect(verdict(html)).toBe('not_found')
})

test.each([
  bare('Maintenance', '<h1>Back soon</h1><p>Thank you for your patience.</p>'),
  bare('Larch', '<h1>Larch</h1><p>Our shop is currently undergoing scheduled maintenance.</p>'),
  bare('Maintenance', 'Briefly unavailable for scheduled maintenance. Check back in a minute.'),
  bare('Site under maintenance', '<img src="/cone.png">'),
  notice('We’ll be back soon!', 'Sorry, we’re performing some maintenance at the moment.'),
  notice('Wartungsarbeiten', 'Wir sind bald wieder für Sie da.'),
  notice('Site en maintenance', 'Nous serons bientôt de retour.'),
  notice('メンテナンス中', 'ただいまメンテナンス中です。'),
])('maintenance: %#', (html) => {
  expect(verdict(html)).toBe('maintenance')
  expect(verdict(html, { from: '/' })).toBe('maintenance')
  expect(verdict(html, { to: '/maintenance.html' })).toBe('maintenance')
})

test.each([
  bare('Larch', '<h1>You are now in line.</h1><p>Your estimated wait time is 4 minutes.</p>'),
  bare('Waiting Room powered by Cloudflare', '<h1>Odota hetki</h1>'),
  bare('Larch', '<h1>Nearly there</h1><p>Your position in the queue: 312</p>'),
  bare('Waiting room', '<p>We are experiencing a high volume of traffic.</p>'),
  bare('Larch', '<p>Vous êtes dans la file d’attente.</p>'),
  notice('Waiting room', 'We have high demand just now. Please do not close this page.'),
  `<meta id="queue-it_log"><body data-pageid="before">${PROSE}</body>`,
  bare('', "<script>document.location.href = decodeURIComponent('%2F%3Fc%3Dlarch%26e%3Dsale')</script>"),
])('a waiting room fails as maintenance: %#', (html) => {
  expect(verdict(html)).toBe('maintenance')
})

test.each([
  notice('Waiting room', 'Ours has twelve chairs and a fish tank.'),
  notice('Waiting Room', 'Due to high demand, two extra shows are on sale.'),
  bare('Waiting Room', '<h1>Waiting Room</h1><p>Due to high demand, two extra shows are on sale.</p>'),
  notice('Waiting room', 'We are experiencing high demand for flu jabs.'),
  notice('Queue', 'Use one to cope with heavy traffic.'),
  bare('Larch', '<h1>You’re in the queue!</h1><p>We will email you when it is your turn.</p>'),
  bare('Larch', '<h1>Thanks</h1><p>Your place in line: 312. Invite friends to move up.</p>'),
  notice('Calling us', 'You are in the queue as soon as the music starts.'),
  bare('Help', '<h1>Tickets</h1><p>If you are in the queue, keep your number.</p>'),
  bare('Audit', '<h1>You are in line with the rules</h1>'),
  product('You Are Now In Line'),
  bare('Larch', PROSE, '<meta id="queue-it_log">'),
])('no waiting room: %#', (html) => {
  expect(verdict(html)).toBe('same')
})

const ASK = '<p>We and our partners use cookies.</p><form><button>Accept all</button></form>'

test.each([
  bare('Larch', `<h1>Before you continue</h1>${ASK}`),
  bare('Cookie consent', `<div class="consent-wall"><h1>Welcome</h1>${ASK}</div>`),
  bare('Larch', `<div class="consent-page"><h1>We value your privacy</h1>${ASK}</div>`),
  bare(
    'Larch',
    '<h1>Bevor Sie fortfahren</h1><p>Wir nutzen Cookies.</p><input type=submit value="Alle akzeptieren">',
  ),
])('consent: %#', (html) => {
  expect(verdict(html)).toBe('consent_required')
  expect(verdict(html, { to: '/consent?next=1' })).toBe('consent_required')
})

const vacancy = (name, state) => `<li><a href="/jobs/${name}">${name}</a><p>${state}</p></li>`

test.each([
  ['sold out', product('Steel spade', '<p>Sold out</p>')],
  ['discontinued but shown', product('Steel spade', '<p>This product is no longer available.</p>')],
  ['out of stock without a price', notice('Steel spade', 'Temporarily unavailable. Check back soon.')],
  ['an empty search', notice('No results found', 'We could not find any products for your search.')],
  ['an empty listing', notice('Vacancies', 'There are no vacancies at present.')],
  ['a small page with a banner', bare('Hours', `<h1>Hours</h1><p>9 to 5</p>${COOKIE_BANNER}`)],
  ['a small page with a plain banner', bare('Hours', `<h1>Hours</h1><p>9 to 5</p>${ASK}`)],
  ['an app with a banner', bare('Larch', `<div id="root"></div>${COOKIE_BANNER}`)],
  ['a cookie policy', framed('Cookie policy', `<h1>Cookie policy</h1>${PROSE}${ASK}`)],
  ['a page named Cookies', framed('Cookies', `<h1>Cookies</h1><p>We use cookies.</p>${PROSE}`)],
  ['a technician', notice('Maintenance Technician', 'Keep our machines running.')],
  ['a service', notice('Maintenance', 'We service boilers of all makes.')],
  ['planned work', notice('News', 'The site will be down for maintenance on Sunday.')],
  ['a closed pool', notice('Notices', 'The pool is closed for maintenance.')],
  ['a car', notice('Peugeot 404', 'A family car.')],
  ['a poster', product('404 Not Found')],
  ['an explanation', notice('HTTP 404 explained', 'The page was not found, it says.')],
  ['a reference page', framed('404 Not Found', `<h1>404 Not Found</h1>${PROSE}`)],
  ['a guide', notice('How to say that this position has been filled', 'Be brief.')],
  [
    'an article',
    framed(
      'Page not found',
      '<h1>Page not found</h1><p>A poem.</p>',
      jsonLd({ '@type': 'Article', headline: 'Page not found' }),
    ),
  ],
  [
    'a quotation',
    framed('Letters', `<h1>Letters</h1><blockquote>This position has been filled.</blockquote>${PROSE}`),
  ],
  ['a condition', posting('Welder', '', '<p>We will tell you when this position has been filled.</p>')],
  [
    'a hidden notice',
    posting('Welder', '<p hidden>This job has expired.</p><p class="d-none">This job has expired.</p>'),
  ],
  [
    'a notice hidden by a style',
    posting('Welder', '<style>.over{display:none}</style><p class="over">This job has expired.</p>'),
  ],
  ['a hidden heading', untitled('<div style="display:none"><h1>Page not found</h1></div><h1>Hours</h1>')],
  [
    'one closed entry',
    untitled(
      `<h1>Jobs</h1><ul>${vacancy('Cook', 'This position has been filled')}${vacancy('Clerk', 'Open')}</ul>`,
    ),
  ],
  [
    'a heading hidden by a style',
    untitled('<style>#none{display:none}</style><h1 id="none">Page not found</h1><p>Open daily.</p>'),
  ],
  ['a notice to tenants', notice('Notices', 'The portal is down for maintenance.')],
  ['a grant', notice('Grants', 'The roof fund is no longer accepting applications.')],
  ['a room', bare('404 - Rooms', '<h1>Room 404</h1>')],
  ['a counter', bare('Practice', '<h1>404</h1>')],
])('the same: %s', (_, html) => {
  expect(verdict(html)).toBe('same')
})

test('a page is what its URL promised', () => {
  expect(verdict(notice('404 Not Found', 'No such resource.'), { from: '/errors/404-not-found' })).toBe(
    'same',
  )
  expect(
    verdict(notice('Maintenance mode', 'Turn it on in Settings.'), { from: '/help/maintenance-mode' }),
  ).toBe('same')
  expect(verdict(bare('Cookie settings', ASK), { from: '/cookie-settings' })).toBe('same')
  expect(verdict(notice('Product not found'), { from: '/search?q=hoe' })).toBe('same')
  expect(verdict(notice('404 Page not found'), { from: '/item/404' })).toBe('not_found')
})

test('weak evidence warns, or counts only with more', () => {
  const named = notice('Steel spade', 'This product is no longer available.')
  expect(verdict(named, { last: product('Steel spade') })).toBe('maybe_gone')
  expect(verdict(posting('Welder', '<p>This job has expired.</p>', '<button>Apply now</button>'))).toBe(
    'maybe_gone',
  )

  const number = bare('Practice', '<h1>404</h1>')
  expect(verdict(number, { last: bare('Practice', '<h1>403</h1>') })).toBe('same')
  expect(verdict(number, { last: product('Steel spade') })).toBe('not_found')
  expect(verdict(number, { to: '/errors/404.html' })).toBe('not_found')
})
