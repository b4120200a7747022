import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Step } from '../../../../apps/core/reading/navigation/navigation.ts'
import { submitForm } from '../../../../apps/core/reading/threads/navigation.ts'
import { received, submitted } from './pages.ts'

const post = (inside: string) => `<form method=post>${inside}</form>`
const bodyOf = (inside: string, step?: Partial<Step>) => submitted(post(inside), step).target?.post.body

const COURTS =
  '<select name=c><option value="">Any<option value=7>Superior  Court<option value=8 disabled>Closed</select>'
const KINDS =
  '<label><input type=radio name=k value=1 checked> Civil</label><input type=radio name=k value=2> Criminal<br>'
const BOXES =
  '<input type=checkbox name=b value=x checked><input type=checkbox name=b value=y id=y><label for=y>Why</label>'

test.each<[string, Step['set'], string]>([
  ['<input name=a value=1><input type=hidden name=h value=2>', { a: 5, h: 'x y' }, 'a=5&h=x+y'],
  ['<input name=a><input name=z>', { a: [1, 2] }, 'a=1&a=2&z='],
  ['<input name=a><input name=z><input name=a>', { a: [1, 2] }, 'a=1&z=&a=2'],
  ['<input name=a disabled>', { a: 'on' }, 'a=on'],
  [COURTS, { c: 7 }, 'c=7'],
  [COURTS, { c: 'superior court' }, 'c=7'],
  ['<select name=c><option value=2>1<option value=1>2</select>', { c: 1 }, 'c=1'],
  ['<select name=c></select>', { c: 'later' }, 'c=later'],
  ['<select name=c><option value="">Choose a county first</select>', { c: 3 }, 'c=3'],
  ['<select name=c multiple><option selected>a<option>b<option>c</select>', { c: ['b', 'c'] }, 'c=b&c=c'],
  [KINDS, { k: 'Criminal' }, 'k=2'],
  [KINDS, { k: 'Civil' }, 'k=1'],
  ['<input type=radio name=k value=true><input type=radio name=k value=false>', { k: false }, 'k=false'],
  [BOXES, { b: 'Why' }, 'b=y'],
  [BOXES, { b: false }, ''],
  [BOXES, { b: true }, 'b=x&b=y'],
  ['<input type=checkbox name=b>', { b: 'true' }, 'b=on'],
  ['<input type=checkbox name=b checked>', { b: 'false' }, ''],
  ['<input type=hidden name=b value=0><input type=checkbox name=b value=1>', { b: true }, 'b=0&b=1'],
])('in %s, sets %j', (inside, set, body) => {
  expect(bodyOf(inside, { set })).toBe(body)
})

test('presses the first submit button, or what `click` is in or round', () => {
  const buttons =
    '<button type=button name=z>?</button><input type=submit name=a value=A><p><button name=b><i>B</i></button></p>'
  expect(bodyOf(buttons)).toBe('a=A')
  for (const click of ['[name=b]', 'i', 'p']) expect(bodyOf(buttons, { click })).toBe('b=')
})

test('finds a form by something inside or round it, and of several the one with the fields', () => {
  const page =
    '<form action=/one><input name=q></form><main><form action=/two><input name=year id=y></form></main>'
  for (const form of ['#y', 'main', 'form']) {
    expect(submitted(page, { form, set: { year: 2020 } }).target).toEqual({
      url: 'https://court.example/two?year=2020',
    })
  }
})

test.each([
  [
    `<a href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("a$b", "", true, "", "", false, true))'>`,
    '__EVENTTARGET=a%24b&__EVENTARGUMENT=',
  ],
  [
    `<input type=submit name=s value=S onclick='WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("s", "", true, "", "", false, false))'>`,
    's=S',
  ],
  [
    `<input type=button name=s onclick="if (ok()) __doPostBack('s', '\\u0027')">`,
    '__EVENTTARGET=s&__EVENTARGUMENT=%27',
  ],
])('posts back for %s', (inside, body) => {
  expect(bodyOf(inside, { click: 'a, input' })).toBe(body)
})

test.each([
  [post('<input type=PASSWORD>'), 'login_required', 'password'],
  ['<table><form><tr><td><input type=password></td></tr></form></table>', 'login_required', 'password'],
  [post('<input type=file name=f>'), 'form_refused', 'file'],
  [post('<div class="g-recaptcha"></div>'), 'form_refused', 'captcha'],
  [post('<button data-sitekey=k>Go</button>'), 'form_refused', 'captcha'],
  [post('<input type=hidden name=cf-turnstile-response>'), 'form_refused', 'captcha'],
  [post('<img src="/CaptchaImage.axd?id=1"><input name=code>'), 'form_refused', 'captcha'],
  [post('<label>What is 3 + four? <input name=x></label>'), 'form_refused', 'captcha'],
  [post('<table><tr><td>Type the letters in the image<td><input name=x></table>'), 'form_refused', 'captcha'],
  ['<form action="https://other.example/find"></form>', 'form_refused', 'other.example'],
  ['<base href="https://other.example/"><form action=find></form>', 'form_refused', 'other.example'],
  [post('<button formaction="//other.example/">Go</button>'), 'form_refused', 'other.example'],
  ['<form action="mailto:clerk@court.example"></form>', 'form_refused', '"mailto:" URL'],
  [`<form><input type=hidden name=v value=${'a'.repeat(9000)}></form>`, 'form_refused', '8000 characters'],
  ['<p>Closed</p>', 'form_not_found', 'forms are: none'],
])('refuses form %#', (page, code, words) => {
  expect(submitted(page).reason).toEqual({ code, message: expect.stringContaining(words) })
})

test.each([
  '<form action="https://search.court.example/"></form>',
  '<form><input name=q></form><form><input type=password><div class=g-recaptcha></div></form>',
  '<form><label>Case number, such as 12-34 <input name=q></label><a href=/help class=captcha-help>?</a></form>',
])('sends %s', (page) => {
  expect(submitted(page).kind).toBe('form')
})

test('sends a view state of 1 MB, and names the limit for a larger one', () => {
  const state = (length: number) => `<input type=hidden name=v value="${'+'.repeat(length)}">`
  expect(bodyOf(state(1_000_000))).toHaveLength(3_000_002)
  expect(submitted(post(state(1_500_000))).reason.message).toContain('4 MB')
})

test('lists what is there, without hidden values or personal data', () => {
  const page = `<form id=find><input type=hidden name=token value=SECRET>${COURTS}<input type=submit name=go value=Find>
    <select name=to><option>clerk@court.example<option>b</select></form>`
  const message = (step: Partial<Step>) => submitted(page, step).reason.message
  expect(message({ form: '#search' })).toBe(`No form matches "#search". The page's forms are: #find.`)
  expect(message({ set: { q: 1 } })).toBe('The form has no field "q". Its fields are: token, c, to.')
  expect(message({ set: { go: 1 } })).toContain('select it with "click"')
  expect(message({ set: { c: 8 } })).toBe(
    'The field "c" does not offer "8". It offers: "" (Any), 7 (Superior Court).',
  )
  expect(message({ set: { to: 'c' } })).not.toContain('clerk@')
  expect(message({ click: '.go' })).toContain('It has: input[name="go"] (Find).')
  const many = Array.from({ length: 500 }, (_, index) => `<input name=f${index}>`).join('')
  expect(submitted(post(many), { set: { q: 1 } }).reason.message).toMatch(/f29 and 470 more\.$/)
  expect(submitForm(received({}), { form: 'form' })).toMatchObject({ reason: { code: 'form_not_found' } })
})

test('any value that is set arrives as it was', () => {
  const value = fc.string({ unit: 'binary' }).filter((text) => !/[\r\n]/.test(text))
  const property = fc.property(value, (a) => {
    expect(new URLSearchParams(bodyOf('<input name=a>', { set: { a } })).get('a')).toBe(a)
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})
