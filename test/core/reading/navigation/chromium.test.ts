import iconv from 'iconv-lite'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { submitForm } from '../../../../apps/core/reading/threads/navigation.ts'
import { FLAGS } from '../../../dashboard/browser.ts'
import { chromiumPath } from '../../../support/servers.ts'
import { openSite, typed } from '../../../support/site.ts'

const GO = '<button id=go name=go value=1>Go</button>'
const form = (inside: string, attributes = 'method=post') => `<form id=f ${attributes}>${inside}${GO}</form>`
const TEXT = `<input name="a é&quot;&#10;" value="ü &#x20ac;&#x65e5;&#x416;&#x1f600;+&amp;=~*%'&#xa5;&#x2212;"><input type=hidden name=_CHARSET_>
  <textarea name=t>\n\none\r\ntwo&#13;three</textarea>`
const SCRIPT = `<script>function __doPostBack(target, argument) {
  f.__EVENTTARGET.value = target; f.__EVENTARGUMENT.value = argument; f.submit() }</script>
  <input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>`

/** Each has a form `#f`, which a click on `#go` sends. */
const FORMS: [markup: string, charset?: string][] = [
  [
    form(`<input name=a value="x&#10;y"><input type=hidden name=h value="x&#10;y"><input value=nameless><input name="" value=1>
    <input type=checkbox name=c checked><input type=checkbox name=c value=2><input type=checkbox name=c value="" checked>
    <input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><input type=radio name=none>
    <input type=submit name=other><input type=reset name=re><input type=button name=b value=b><input type=WEIRD name=w>
    <output name=o>1</output><input name=d dirname=d.dir dir=rtl><input name=ro readonly value=1><template><input name=tp></template>
    <noscript><input name=ns></noscript>`),
  ],
  [
    form(`<select name=a><option disabled>0<option>  one \n two <option>3</select><select name=b><option selected>1<option selected value="">2</select>
    <select name=c multiple><option>1</select><select name=d size=3><option>1</select><select name=e></select>
    <select name=g multiple><option selected>1<optgroup disabled><option selected>2</optgroup><option selected label=L>3</select>
    <select name=h><option selected disabled>Choose<option>1</select><select name=i><optgroup disabled><option>1</optgroup><option>&nbsp;2</select>`),
  ],
  [
    form(`<input name=a disabled><fieldset disabled><legend><input name=b></legend><legend><input name=c></legend><input name=d>
    <fieldset><legend><input name=e></legend></fieldset></fieldset><div disabled><input name=g></div>`),
  ],
  [
    form(
      `<input type=number name=a value=1e3><input type=number name=b value=1,5><input type=date name=c value=01/02/2020>
    <input type=date name=d value=2020-02-01><input type=range name=e><input type=range name=g min=1 max=10 step=4 value=12>
    <input type=color name=h><input type=color name=i value=#ABCDEF><input type=url name=j value=" http://a "><input type=time name=k value=9:00>
    <input type=datetime-local name=l value="2020-02-01 10:00:00">`,
      'method=post novalidate',
    ),
  ],
  [
    `<input name=before form=f>${form('<input name=away form=g><input name=lost form=nothing><input name=own>')}<form id=g><input name=lent form=f></form>`,
  ],
  [
    `<table><form id=f method=post><input type=hidden name=h><tr><td><input name=a><!-- </form> --><script>"</form>"</script></td></tr>
    <input name=fostered value="</form>"><tr><td>${GO}</td></tr></form><form><tr><td><input name=b></td></tr></form></table><input name=after>`,
  ],
  [
    `<div><form id=f method=post><input name=a></div><p><input name=b><form action=/inner><input name=c>${GO}</form><input name=d>`,
  ],
  [`<form id=f method=post><div><input name=a></form><input name=b>${GO}</div><input name=c>`],
  [`<base href=/base/>${form(TEXT, 'action="find?old=1#top"')}`],
  [`<base href=/base/>${form('', 'method=POST action=""')}`],
  [`<form id=f method=put action=/find?old=1><button id=go>Go</button></form>`],
  [`<form id=f><input type=image id=go name=i value=v><input name=a></form>`],
  [`<form id=f><input type=image id=go></form>`],
  [`<form id=f><input type=submit id=go name=s></form>`],
  [
    `<form id=f method=post action=/no>${TEXT}<button id=go formaction=/yes?a formenctype=text/plain>Go</button></form>`,
  ],
  [`<form id=f><input name=a><button id=go formmethod=post>Go</button></form>`],
  [form(TEXT, 'method=post enctype=multipart/form-data')],
  [form(TEXT, 'method=post enctype=multipart/form-data'), 'shift_jis'],
  [form(TEXT, 'method=post enctype=text/plain'), 'windows-1251'],
  [form(TEXT, 'method=post action="/é?é=&#x416;"'), 'iso-8859-1'],
  [form(TEXT, ''), 'gbk'],
  [form(TEXT), 'euc-jp'],
  [form(TEXT), 'utf-16le'],
  [form(TEXT, 'method=post accept-charset="unknown ISO-8859-2 utf-8"')],
  [form(TEXT, 'method=post accept-charset=UTF-8'), 'euc-kr'],
  [
    `<form id=f method=post>${SCRIPT}<input type=submit name=s><a id=go href="javascript:__doPostBack(&#39;a$b&#39;,'Page%242')">2</a></form>`,
  ],
  [
    `<form id=f method=post>${SCRIPT}<a id=go href=# onclick="setTimeout('__doPostBack(\\'a\\',\\'\\')', 0)">2</a></form>`,
  ],
  [
    `<form id=f method=post>${SCRIPT}<input type=image name=i id=go onclick="__doPostBack('a','b');return false"></form>`,
  ],
]

const withoutBoundary = (text: string) => text.replace(/----\w*FormBoundary\w+/g, 'BOUNDARY')

test.skipIf(!chromiumPath)('sends the bytes that Chromium sends', { timeout: 60_000 }, async () => {
  const site = await openSite({})
  const browser = await chromium.launch({ executablePath: chromiumPath, args: FLAGS })
  onTestFinished(() => browser.close())
  const tab = await browser.newPage()
  site.routes['*'] = { status: 204 }

  for (const [index, [markup, charset = 'utf-8']] of FORMS.entries()) {
    const path = `/forms/${index}?from=here`
    const { body: bytes, headers } = typed(`text/html; charset=${charset}`, iconv.encode(markup, charset))
    site.routes[path] = (hit) => (hit.nth === 1 ? { body: bytes, headers } : { status: 204 })
    await tab.goto(site.url(path))
    const [request] = await Promise.all([
      tab.waitForRequest((sent) => sent.isNavigationRequest()),
      tab.evaluate('document.getElementById("go").click()'),
    ])
    await request.response()

    const page = { url: site.url(path), status: 200, headers, bytes: bytes as Buffer }
    const { url, post } = (submitForm(page, { form: '#f', click: '#go' }) as any).target
    const body = Buffer.from(post?.body ?? '', post?.isBase64 ? 'base64' : 'utf8')
    expect
      .soft([url, post?.type ?? '', body.toString('latin1')].map(withoutBoundary), markup)
      .toEqual(
        [
          request.url(),
          request.headers()['content-type'] ?? '',
          request.postDataBuffer()?.toString('latin1') ?? '',
        ].map(withoutBoundary),
      )
  }
})
