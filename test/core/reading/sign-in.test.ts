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
  [
    'a <main> in a wrapper',
    '/my-account/',
    `<nav>${menu}</nav><div class="content-sidebar-wrap"><main><h1>My account</h1>${form}</main></div>`,
  ],
  [
    'a page that explains why',
    '/gate',
    `<h1>Members only</h1><p>Please log in.</p>${prose(5)}<div>${form}</div>`,
  ],
  ...['class="login-modal"', 'class="modal"', 'class="wrapper sidebar-mini"', 'ng-show="ready"'].map(
    (attribute) => [
      `a whole page in <div ${attribute}>`,
      '/auth',
      `<div ${attribute}><h1>Sign in</h1>${form}</div><footer>${prose(3)}</footer>`,
    ],
  ),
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
  [
    'a registration',
    '/kurse/anmeldung',
    '<title>Anmeldung</title><h1>Anmeldung</h1><input name="strasse"><input type="email">',
  ],
  [
    'one below a header with a form',
    '/kurse',
    `<title>Anmeldung</title><header>${form}</header><h1>Anmeldung</h1><textarea></textarea>`,
  ],
  ...[
    '<input type="email" name="newsletter">',
    '<form><input type="email"><button>Subscribe</button></form>',
    `${prose(5)}<input type="email">`,
    `${prose(12)}<aside>${form}</aside>`,
  ].map((rest, index) => [
    `a help article ${index}`,
    '/help/12',
    `<title>Sign in with Google</title><h1>Sign in with Google</h1>${rest}`,
  ]),
  [
    'a search box without a name',
    '/docs/login',
    '<title>Login</title><h1>Login</h1><input placeholder="Search users">',
  ],
  [
    'a box after the content',
    '/hours',
    `<div><h1>Opening hours</h1>${prose(5)}</div><div class="login-box"><h2>Log in</h2>${form}</div>`,
  ],
  ['a box before it', '/hours', `<div>${form}</div><h2>Opening hours</h2>${prose(5)}`],
  ['a wordy pop-up', '/ferry', `<h1>Ferries</h1><div class="modal">${form}${prose(3)}</div>`],
  [
    'a pop-up over pictures',
    '/ferry',
    `${'<img src="a.jpg">'.repeat(9)}<div class="modal"><h1>Sign in</h1>${form}</div>`,
  ],
  [
    "an app's pop-up",
    '/ferry',
    `<div id="root"></div><div class="login-modal"><h1>Sign in</h1>${form}</div>`,
  ],
  [
    "a pop-up's <main> with a heading",
    '/ferry',
    `<div class="popup-login"><main><h1>Sign in</h1>${form}</main></div>${prose(5)}`,
  ],
  ...['loginModal', 'popup-login', 'dropdown-menu', 'left-sidebar', 'header'].map((name) => [
    `a short page with a form in .${name}`,
    '/ferry',
    `<h1>Ferries</h1>${prose(2)}<div class="${name}">${form}</div>`,
  ]),
])('no sign-in form: %s', (_, path, html) => {
  expect(judge(path, html)).toBe(false)
})
