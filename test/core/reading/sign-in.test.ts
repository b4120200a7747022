import { expect, test } from 'vitest'
import { parseHtml } from '../../../apps/core/reading/html/parse.ts'
import { isSignInForm } from '../../../apps/core/reading/sign-in.ts'

const form = '<form><input name="user"><input type="password"></form>'
const prose = (count) =>
  '<p>The ferry leaves the north quay at seven and calls at three islands.</p>'.repeat(count)
const menu = '<a href="/kettles">Kettles and other things for the stove</a>'.repeat(80)
const judge = (path, html) => isSignInForm(parseHtml(html), `https://shop.example${path}`)

test.each([
  ['a bare form', '/gate', form],
  ['a title with a breadcrumb', '/gate', `<title>Log In ‹ Blog</title>${prose(12)}${form}`],
  ['a heading over terms of use', '/gate', `<h1>Sign in</h1>${form}${prose(40)}`],
  ['a form in <main> among menus', '/gate', `${menu}<main><h1>Kirjaudu</h1>${form}</main>`],
  ['the same without a heading', '/gate', `${menu}<main>${form}</main>`],
  ['a form drawn as a dialog', '/login', `<div class="modal"><h1>Welcome back</h1>${form}</div>`],
  ['a form beside a picture', '/login', `<title>Sign in</title>${menu}<aside>${form}</aside>`],
  ['a second form in the header', '/gate', `<header>${form}</header><h1>Members only</h1>${form}`],
  [
    'a wrapper named for its layout',
    '/gate',
    `<body class="modal-open"><div class="no-sidebar">${form}</div>`,
  ],
  ['an offer to register below', '/login', `<h1>Login</h1>${form}<h1>New here?</h1>`],
  ['the name first', '/u/identifier', '<title>Log in | Shop</title><h1>Log in</h1><input type="email">'],
])('a sign-in form: %s', (_, path, html) => {
  expect(judge(path, html)).toBe(true)
})

test.each([
  ['an icon named Login', '/ferry', `<svg><title>Login</title></svg>${prose(12)}${form}`],
  ["a pop-up's <main>", '/ferry', `<div><main>${form}</main></div><h2>Ferries</h2>${prose(12)}`],
  ["a pop-up's heading", '/ferry', `<div role="dialog"><h1>Sign in</h1>${form}</div>${prose(2)}`],
  ["a side box's heading", '/ferry', `<div><h1>Login</h1>${form}</div><h1>Ferries</h1>${prose(12)}`],
  ['a form outside <main>', '/ferry', `<main><h1>Ferries</h1>${prose(1)}</main><div>${form}</div>`],
  [
    'content in a wrapper named for its sidebar',
    '/ferry',
    `${form}<div class="with-left-sidebar">${prose(12)}</div>`,
  ],
  ['an app with a closed pop-up', '/ferry', `<div id="root"></div><div class="d-none">${form}</div>`],
  ['a list of links', '/', form + menu],
  ['a short help page', '/help/login', `<header>${form}</header><h1>Lost passwords</h1>${prose(2)}`],
  ['a manual', '/docs/login', `<title>Login</title><nav>${form}</nav><h1>Login</h1>${prose(40)}`],
  ['a manual with a search box', '/docs/login', '<title>Login</title><h1>Login</h1><input name="q">'],
  ...['loginModal', 'popup-login', 'dropdown-menu', 'left-sidebar', 'header'].map((name) => [
    `a short page with a form in .${name}`,
    '/ferry',
    `<h1>Ferries</h1>${prose(2)}<div class="${name}">${form}</div>`,
  ]),
])('no sign-in form: %s', (_, path, html) => {
  expect(judge(path, html)).toBe(false)
})
