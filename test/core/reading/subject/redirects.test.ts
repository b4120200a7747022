import { expect, test } from 'vitest'
import { bare, category, framed, posting, POSTING, PRODUCT, product, PROSE, tiles, verdict } from './site.ts'

const spade = product('Steel spade')
const front = framed('Welcome', `<h1>Welcome</h1>${PROSE}`)
const jobs = framed(
  'Careers',
  `<h1>Careers</h1><ul>${['Cook', 'Clerk', 'Driver'].map((name) => `<li><a href="/jobs/${name}">${name}</a> Leeds`).join('')}</ul>`,
)
const watched = { last: spade, rules: PRODUCT }
const EACH = { each: '.card', fields: { name: 'h3' } }

test.each([
  ['to its category', category('Garden'), { ...watched, to: '/garden/' }],
  ['to a category of like name', category('Steel spades'), { ...watched, to: '/c/spades' }],
  ['to a category that scripts fill', framed('Garden', '<h1>Garden</h1>'), { ...watched, to: '/garden' }],
  [
    'to a category of two',
    bare('Hoes', `<h1>Hoes</h1>${tiles('Dutch', 'Draw')}`),
    { rules: PRODUCT, to: '/c/hoes' },
  ],
  [
    'to a category of one',
    bare('Garden', `<h1>Garden</h1>${tiles('Hoe')}`),
    { rules: PRODUCT, to: '/garden' },
  ],
  [
    'to a search for it',
    category('Results for steel spade'),
    { rules: PRODUCT, to: '/search?q=steel-spade' },
  ],
  [
    'to a category with a price filter',
    framed(
      'Tools',
      `<h1>Tools</h1><div><h3>Filter</h3><p>£0</p><p>£90</p></div><div>${tiles('Hoe', 'Rake', 'Fork')}</div>`,
    ),
    { rules: PRODUCT, to: '/c/tools' },
  ],
  ['to the front page', front, { ...watched, to: '/' }],
  ['to a localised front page', front, { ...watched, to: '/en-gb/index.html?from=old' }],
  ['to the front page, without fields', front, { last: spade, to: '/' }],
  ['to its category at first sight', category('Garden'), { rules: PRODUCT, to: '/garden' }],
  ['to the front page at first sight', front, { rules: PRODUCT, to: '/' }],
  ['with no subject from last time', category('Garden'), { rules: PRODUCT, last: null, to: '/garden' }],
  ['by losing its query', category('All'), { ...watched, from: '/shop.php?id=7', to: '/shop.php' }],
  [
    'a posting to the list',
    jobs,
    { rules: POSTING, last: posting('Welder'), from: '/jobs/7', to: '/careers' },
  ],
  ['its category in its place', category('Garden'), watched],
])('gone: %s', (_, html, fetch) => {
  expect(verdict(html, fetch)).toBe('not_found')
})

test.each([
  ['https and www', spade, { ...watched, from: 'http://shop.example/a', to: 'https://www.shop.example/a/' }],
  ['a locale prefix', product('Spaten'), { ...watched, to: '/de-de/garden/steel-spade' }],
  ['a session id', spade, { rules: PRODUCT, to: '/garden/steel-spade;jsessionid=A1' }],
  ['a new slug', spade, { ...watched, to: '/p/digger' }],
  ['a new slug at first sight', spade, { rules: PRODUCT, from: '/old-spade', to: '/p/8812' }],
  [
    'a new name with the same code',
    product('Digger', '', 'SP-100'),
    { rules: PRODUCT, last: product('Steel spade', '', 'SP-100'), to: '/p/digger' },
  ],
  [
    'a longer name with the same id',
    product('Steel spade XL'),
    { ...watched, from: '/spade-48121', to: '/spade-xl-48121' },
  ],
  ['a shop of one product', spade, { ...watched, to: '/' }],
  ["a crawl's start to a listing", category('Garden'), { from: '/shop', to: '/c/garden' }],
  ["a crawl's start to the front page", front, { from: '/start', to: '/' }],
  ['a front page to a listing', category('Garden'), { rules: PRODUCT, from: '/', to: '/c/garden' }],
  ['a section to its first listing', category('All'), { rules: PRODUCT, from: '/shop', to: '/shop/all' }],
  [
    'as last time',
    category('Garden'),
    { rules: PRODUCT, last: category('Garden'), lastAt: '/garden', to: '/garden' },
  ],
  [
    'a listing to another',
    category('Outdoors'),
    { rules: EACH, last: category('Garden'), from: '/garden', to: '/outdoors' },
  ],
  [
    'a listing to another, without fields',
    category('Outdoors'),
    { last: category('Garden'), from: '/garden', to: '/outdoors' },
  ],
  ['a product renamed in place', product('Digger'), watched],
])('the same: %s', (_, html, fetch) => {
  expect(verdict(html, fetch)).toBe('same')
})

test.each([
  ['another name', product('Steel rake'), { ...watched, to: '/garden/steel-rake' }],
  [
    'another code',
    product('Steel spade II', '', 'SP-200'),
    { rules: PRODUCT, last: product('Steel spade', '', 'SP-100'), to: '/p/2' },
  ],
  ['in one numbered category', product('Hose'), { ...watched, from: '/c/4400/spade', to: '/c/4400/hose' }],
  [
    'another posting',
    posting('Cook'),
    { rules: POSTING, last: posting('Welder'), from: '/jobs/7', to: '/jobs/8' },
  ],
])('another: %s', (_, html, fetch) => {
  expect(verdict(html, fetch)).toBe('another')
})

const inLanguage = (language, html) => html.replace('<html>', `<html lang="${language}">`)

test.each([
  ['a like name', product('Steel spade Pro'), { ...watched, to: '/garden/pro' }],
  [
    'a translation',
    inLanguage('de', product('Spaten')),
    { rules: PRODUCT, last: inLanguage('en', spade), to: '/de/spaten' },
  ],
  ['an unrelated product at first sight', product('Hose'), { rules: PRODUCT, to: '/garden/hose' }],
  [
    'a listing at first sight, with selectors',
    category('Garden'),
    { rules: { fields: { name: 'h1' } }, to: '/garden' },
  ],
])('unsure: %s', (_, html, fetch) => {
  expect(verdict(html, fetch)).toBe('redirected')
})
