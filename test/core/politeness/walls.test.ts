import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findWall, wallInHeaders } from '../../../apps/core/politeness/walls.ts'

const page = (title, body) =>
  `<!doctype html><html><head><title>${title}</title></head><body>${body}</body></html>`
const prose = '<p>The ferry leaves the north quay at seven and calls at three islands before noon.</p>'
const widget = '<div class="g-recaptcha" data-sitekey="k"></div>'

test.each([
  [403, { 'cf-mitigated': 'challenge' }, true],
  [202, { 'x-amzn-waf-action': 'challenge' }, true],
  [429, { 'x-kpsdk-ct': 'abc' }, true],
  [302, { location: 'https://validate.perfdrive.com/?x=1' }, true],
  [302, { location: '/item/7/_____tmd_____/punish?x5secdata=a' }, true],
  [200, { bxpunish: '1' }, true],
  [302, { location: '/search?q=/_____tmd_____/punish' }, false],
  [200, { server: 'imunify360-webshield/1.21' }, false],
  [200, { 'x-kpsdk-ct': 'abc' }, false],
  [403, { server: 'cloudflare', 'cf-ray': '1', 'x-datadome': 'protected' }, false],
])('%i with %j: %s', (status, headers, isWall) => {
  expect(wallInHeaders(status, headers) !== null).toBe(isWall)
  expect(findWall(status, headers, prose.repeat(500))).toBe(wallInHeaders(status, headers))
})

test.each([
  ['a human check', 200, page('Shop', '<p>Please confirm that you&rsquo;re <b>not a robot</b>.</p>')],
  ['one in capitals', 200, '<HTML><SCRIPT>let a = "</p>"</SCRIPT><H1>VERIFY YOU ARE\r\nHUMAN</H1>'],
  [
    'one behind a large script',
    200,
    page('', `<script>${'let a = 1;'.repeat(30_000)}</script><h1>Are you a robot?</h1>`),
  ],
  ['a security check with a widget', 200, page('Security check', `<form>${widget}</form>`)],
  ['a request to solve a captcha', 200, page('Shop', '<h1>Please solve the CAPTCHA</h1>')],
  [
    'a challenge script',
    403,
    page('', '<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>'),
  ],
  ['a refusal with only a widget', 429, page('Shop', widget)],
  [
    'a form that posts to a captcha',
    200,
    page('Shop', '<form action="/guard/captcha"><button>Go on</button></form>'),
  ],
  [
    'access denied with a reference',
    200,
    page('Access Denied', '<h1>Access Denied</h1><p>Reference 18.4f2a</p>'),
  ],
  ['access denied as plain text', 403, 'Access denied'],
  ['unusual traffic', 503, page('Sorry', '<p>Our systems noticed unusual activity from your network.</p>')],
  ['a banned address', 403, page('Shop', '<p>Your IP address 192.0.2.7 has been blocked.</p>')],
  ['German', 200, page('Shop', '<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>')],
  ['French', 405, page('Boutique', '<p>Confirmez que vous n’êtes pas un robot.</p>')],
  ['Spanish', 403, page('Acceso denegado', '<h1>Acceso denegado</h1>')],
  ['Russian', 200, page('Магазин', '<p>Подтвердите, что вы не робот</p>')],
  ['Chinese', 200, page('商店', '<p>请完成下方验证后继续</p>')],
  ['Japanese', 200, page('店', '<p>人間であることを確認してください</p>')],
  ["a vendor's challenge", 200, page('', '<script>window._cf_chl_opt = {}</script>')],
  [
    'one with a long hidden puzzle',
    503,
    page('', `<div id="px-captcha"></div><div hidden>${'1+'.repeat(4000)}</div>`),
  ],
  ["a vendor's challenge as JSON", 403, '{"url":"https://geo.captcha-delivery.com/captcha/?cid=1"}'],
  ['XHTML', 200, '<?xml version="1.0"?><html><body><p>Prove you are human.</p></body></html>'],
])('a wall: %s', (_, status, text) => {
  expect(findWall(status, {}, text)).toMatch(/^The page [^\d@]+\.$/)
})

test.each([
  [
    'a stock 403',
    403,
    page('403 Forbidden', "<h1>Forbidden</h1><p>You don't have permission to access this resource.</p>"),
  ],
  ["IIS's 403", 403, page('403 - Verboten: Zugriff verweigert.', '<h2>Zugriff verweigert</h2>')],
  ['a stock 429', 429, page('Too Many Requests', '<h1>Too Many Requests</h1>')],
  ['a rate limit', 429, page('Access denied', '<p>You are being rate limited.</p>')],
  ['maintenance', 503, page('Just a moment', '<p>We will be back soon.</p>')],
  ["a members' page", 403, page('Access denied', '<p>Please log in to see this page.</p>')],
  ['a database fault', 500, "Access denied for user 'shop'@'localhost'"],
  [
    'a bucket',
    403,
    '<?xml version="1.0"?><Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>',
  ],
  ['an API', 403, '{"message":"Access denied"}'],
  [
    'a contact form',
    200,
    page('Contact', `<form><textarea name="m"></textarea><p>Verify you are human</p>${widget}</form>`),
  ],
  ['a sign-in form', 200, page('Security check', `<form><input type="password">${widget}</form>`)],
  ['a lone widget', 200, page('Vote', `<form>${widget}<button>Vote</button></form>`)],
  [
    'passive scripts',
    200,
    page(
      'Shop',
      '<p>Hello</p><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><script src="/_Incapsula_Resource?SWJIYLWA=1"></script><script src="https://js.datadome.co/tags.js"></script>',
    ),
  ],
  [
    'an app shell',
    200,
    page(
      'Just a moment...',
      '<div id="app"></div><noscript>Enable JavaScript to continue.</noscript><script>t = "Verify you are human"</script>',
    ),
  ],
  ['a comment', 200, page('Shop', '<!-- <p>Verify you are human</p> --><p>Open</p>')],
  ['a product', 200, page('Prove You Are Human', '<h1>Prove You Are Human</h1><p>12,90 €</p>')],
  [
    'a book without a price',
    200,
    page('Access Denied', '<h1>Access Denied</h1><p>A novel in three parts. Paperback, 320 pages.</p>'),
  ],
  [
    'a book on the subject',
    200,
    page('Access Denied', '<h1>Access Denied</h1><p>A history of firewalls and network security.</p>'),
  ],
  ['a guide', 200, page('How to prove you are human', '<h1>How to prove you are human</h1><p>Smile.</p>')],
  ['a job', 200, page('Security check officer', '<h1>Security check officer</h1><p>Full time</p>')],
  [
    'a short article',
    200,
    page('Unusual traffic on the ring road', '<h1>Unusual traffic on the ring road</h1><p>Sheep.</p>'),
  ],
  [
    'an article that quotes one',
    200,
    page('Notes', `<p>Sites ask you to verify you are human.</p>${prose.repeat(5)}`),
  ],
  ["an article on a vendor's markup", 200, page('Notes', '<p>Look for <code>_cf_chl_opt</code>.</p>')],
  [
    "a register's search form",
    200,
    page('Register', `<form><input name=company>Confirm you are not a robot ${widget}</form>`),
  ],
  ['a long page', 200, page('Shop', `${prose.repeat(40)}<div id="px-captcha"></div>`)],
  ['robots.txt', 200, 'User-agent: *\nDisallow: /_sec/cp_challenge/\nDisallow: /verify you are human'],
  [
    'robots.txt with a warning',
    200,
    '#Bots that ignore this: you have been blocked.\nUser-agent: *\nAllow: /',
  ],
  [
    'robots.txt with a stray bracket',
    200,
    '# <webmaster\nUser-agent: *\nDisallow: /.well-known/sgcaptcha/\n',
  ],
  [
    'a sitemap',
    200,
    '<urlset><url><loc>https://a.example/_sec/cp_challenge/</loc><title>Access denied</title></url></urlset>',
  ],
  ['a list of URLs', 200, 'https://a.example/.well-known/sgcaptcha/\nhttps://a.example/access-denied'],
  ['nothing', 403, ''],
])('no wall: %s', (_, status, text) => {
  expect(findWall(status, {}, text)).toBeNull()
})

const script = (code) => `<script>${code}</script>`
const source = (path) => `<script src="${path}"></script>`
const f5Script = script('window["bobcmn"] = "10/TSPD/"; window["failureConfig"] = "52"')
const queueIt = (body) =>
  `<meta id="queue-it_log"><body data-pageid="queue">${prose.repeat(40)}<input type="email">${body}</body>`

test.each([
  ['Imunify360', page('请稍候…', '<h1>正在核对</h1><form id="wsidchk-form"></form>')],
  ['Imunify360', '\n{\n  "message": "Access denied by Imunify360 bot-protection."\n}'],
  ['F5', page('', f5Script)],
  ['F5', page('', `${f5Script}${source('/stats.js')}<noscript>Your support ID is: 5</noscript>`)],
  ['F5', page('', `<div id="c"></div>${f5Script}${source('/TSPD/08?type=7')}`)],
  ['Qrator', page('', `<div id="x"></div>${source('/__qrator/qauth.js')}`)],
  ['Reblaze', page('', source('/a.ac.lib.js') + script('window.rbzns={}'))],
  ['Imunify360', page('One moment, please...', `<p>Attendez</p>${script("a = ['wsidchk']")}`)],
  [
    'Alibaba',
    page('405', `<img src="//errors.aliyun.com/a.png">${script('t = "request has been blocked"')}`),
  ],
  ['Alibaba', '{"data":{"list":[{}]},"ret":["FAIL_SYS_USER_VALIDATE"]}'],
  ['Alibaba', '{"rgv587_flag":"sm","url":"//a.example/_____tmd_____/punish"}'],
  ['F5', page('', f5Script + 'O que está na imagem? <input id="ans">\n<button id="jar">Enviar</button>')],
  ['Alibaba', script('location.href = "//shop.example/a/_____tmd_____/punish?x5secdata=xd1"')],
  ['Alibaba', page('', `<div id="box"></div>${source('/bsop-static/sufei-punish/0.1/main.js')}`)],
  ['Alibaba', '<textarea id="renderData">{}</textarea><meta name="aliyun_waf_aa" content="1">'],
  ['Alibaba', script(`var arg1='${'A1'.repeat(20)}';`)],
  ['Alibaba', '{"api":"item.get","ret":["FAIL_SYS_USER_VALIDATE"],"data":{}}'],
  ['Akamai', `<meta http-equiv="refresh" content="5; URL='/a?b=1&amp;bm-verify=AAQ'">`],
  ['Akamai', page('Challenge Validation', '<iframe id="sec-cpt-if"></iframe>')],
  ['Cloudflare', page('', '<form id="challenge-form" action="/?__cf_chl_f_tk=a"></form>')],
  ['DDoS-Guard', '<link rel="stylesheet" href="/.well-known/ddos-guard/ddg-captcha-page/index.css">'],
  ['Fastly', page('Client Challenge', source('/_fs-ch-1Ab/script.js'))],
  ['Hostinger', page('', source('/hcdn-cgi/jschallenge'))],
  ['SafeLine', page('', source('/.safeline/challenge/v2/challenge.js'))],
  ['Qrator', page('', source('/__qrator/qauth.js'))],
  ['Reblaze', page('', script('window.rbzns={seed:"a"}'))],
  ['testcookie', page('', script('document.cookie="k="+toHex(slowAES.decrypt(c,2,a,b))'))],
  ['waiting room', page('Tickets', `<h1>You are now in line</h1>${widget}`)],
  ['waiting room', page('Tickets', `<p>Sie befinden sich in der Warteschlange.</p>${widget}`)],
  ['waiting room', page('Waiting Room', '<div class="cf-turnstile"></div>')],
  ['waiting room', queueIt(widget)],
  ['human', page('Shop', '<p>Please wait while your request is being verified...</p>')],
  ['human', page('滑动验证页面', '<p>请按住滑块，拖动到最右边</p>')],
  ['blocked', page('Shop', '<p>The requested URL was rejected. Please consult your administrator.</p>')],
  ['blocked', page('Loja', '<p>Pedido recusado.</p><p>Support ID: 1234567890123456789</p>')],
])('a wall sent as a success, with %s in its evidence: %#', (word, text) => {
  expect(findWall(200, {}, text)).toContain(word)
})

test.each([
  f5Script,
  script('window["loaderConfig"] = "/TSPD/?type=20"') + source('/TSPD/?type=18'),
  source('/_sec/cp_challenge/sec-cpt-4-4.js') + '<div id="sec-overlay"></div>',
  source('/__qrator/qauth.js'),
  source('/_fs-ch-1Ab/challenge.js'),
  source('https://static.queue-it.net/script/queueclient.min.js') + `<meta id="queue-it_log">${widget}`,
  script('if (url.includes("/_____tmd_____/punish")) report(cookies.acw_sc__v2)'),
  script('consent = {"blockScript":true}'),
  '<link rel="preconnect" href="https://captcha.px-cdn.net/"><link href="https://captcha.perfdrive.com/">',
  '<a href="https://a.example/?__cf_chl_jschl_tk__=1"></a><a href="/?bm-verify=A"></a><a href="/z?wsidchk=1"></a>',
  '<a href="https://blog.sucuri.net/how-to-block-bots"></a>',
])("what vendors leave on a site's own pages is no wall: %#", (markup) => {
  for (const content of ['<div id="root"></div>', '<shop-app></shop-app>', prose])
    expect(findWall(200, {}, page('Shop', content + markup))).toBeNull()
})

test.each([
  ['a waiting room without a captcha', page('Waiting room', '<h1>You are now in line</h1>')],
  ["Queue-it's, without one", queueIt('')],
  ['a waiting list', page('Waiting room', `<form><input type="email">${widget}</form>`)],
  ['a case study', page('Client Challenge', prose)],
  ['a support ticket', page('Thanks', '<p>Your support ID is 48213.</p>')],
  ['data that quotes a wall', '{"id":1,"message":"Access denied by Imunify360 bot-protection."}'],
  ['data that lists one', '{"rows":[{"url":"https://a.example/_____tmd_____/punish"}]}'],
])('no wall: %s', (_, text) => {
  expect(findWall(200, {}, text)).toBeNull()
})

const menus = '<nav><a href="/">Home</a><a href="/about">About</a></nav>'

test.each([
  ['a long support ID', page('Thanks', '<p>Thank you. Your support ID is 2026123100001234567.</p>')],
  ["a clinic's room", page('Waiting room', `<h1>Waiting room</h1><p>Toys and coffee.</p>${widget}`)],
  ['a manual', page('Queue', `<h1>Queue</h1><p>First in, first out.</p>${widget}`)],
  ['a gallery', page('Waiting room', `${menus}<img src="a.jpg">${widget}`)],
  ['a waiting list', page('Thanks', `<h1>You are in the queue</h1><p>We will email you.</p>${widget}`)],
  ['advice on queues', page('Help', `<p>If you are in the queue, keep your number.</p>${widget}`)],
  [
    'an invisible captcha',
    page('Shop', '<h1>You are in line</h1><div class="g-recaptcha" data-size="invisible"></div>'),
  ],
  ['a help page', page('Help', '<h1>The requested URL was rejected</h1><p>Clear your cookies.</p>')],
  [
    'one with the whole message',
    page('Help', `${menus}<p>The requested URL was rejected. Please consult us.</p>`),
  ],
  ['a post on ModSecurity', page('Forum', '<p>This error was generated by Mod_Security. Ideas?</p>')],
  ['a post on Imunify360', page('Forum', '<p>Fixed: access denied by Imunify360 on my blog.</p>')],
  ['a reported block', page('Forum', '<p>My site says: your IP has been blocked. Ideas?</p>')],
  ['a quoted check', page('Forum', '<p>Stuck at “verify you are human” again.</p>')],
  ['a quiz', page('Quiz', '<h1>Count the sweets</h1><input id="ans"><button id="jar">Guess</button>')],
  ["a slider's demo", page('Demo', '<h1>Slider</h1><div>Please slide to verify</div>')],
  ['an application', page('Loans', '<p>Please wait while your request is being verified. We will call.</p>')],
  ['a query copied into a form', page('Shop', '<p>Sort</p><input type="hidden" name="wsidchk" value="1">')],
  ['a pasted link', page('Links', '<a href="//a.example/_____tmd_____/punish?x5secdata=a">Kettle</a>')],
  ['a hash in a script', page('Build', `<p>Done</p>${script(`var arg1='${'A1'.repeat(20)}'`)}`)],
  ['a record of a link', '{"id":1,"url":"https://a.example/_____tmd_____/punish"}'],
  ['a log of refusals', '{"data":{"ret":["FAIL_SYS_USER_VALIDATE"]},"ret":["SUCCESS"]}'],
  ['JSON that is cut short', '{"ret":[},"data":{}'],
])("a site's own page that resembles a wall: %s", (_, text) => {
  expect(findWall(200, {}, text)).toBeNull()
})

test.each([
  '<meta http-equiv="refresh" content="0;url=/en/">',
  source('/app.js'),
  script('location.replace("/en/")'),
  `<div id="game"></div>${script('draw()')}`,
  '<img src="poster.jpg">',
])("a vendor's script beside the site's own %s is no wall", (own) => {
  for (const vendors of [f5Script, source('/__qrator/qauth.js')])
    expect(findWall(200, {}, page('', vendors + own))).toBeNull()
})

test.each([
  [406, '<p>This error was generated by Mod_Security.</p>', true],
  [403, `${menus}<p>The requested URL was rejected.</p>`, true],
  [401, `<div></div>${source('/__qrator/qauth.js')}`, true],
  [502, '<h1>Bad Gateway</h1><img src="https://errors.aliyun.com/a.png">', false],
  [503, '<p>Back soon. Support ID: 1234567890123456789</p>', false],
  [498, `${menus}<h1>Link expired</h1><footer>${widget}</footer>`, false],
])('%i with %s is a wall: %s', (status, body, isWall) => {
  expect(findWall(status, {}, page('', body)) !== null).toBe(isWall)
})

test('a refusal in JSONP is a wall, though it is served as a script', () => {
  const text = ' jsonp1({"data":{},"ret":["RGV587_ERROR::SM"]});'
  expect(findWall(200, { 'content-type': 'application/javascript' }, text)).toContain('Alibaba')
})

test('an unofficial status counts as a refusal, but is no wall by itself', () => {
  expect(findWall(999, {}, page('Shop', widget))).toContain('captcha')
  expect(findWall(430, {}, page('Shop', '<p>Try again in a few minutes.</p>'))).toBeNull()
})

test('a script that holds the words is no wall', () => {
  expect(findWall(200, { 'content-type': 'text/javascript' }, 'say("Verify you are human")')).toBeNull()
})

test('broken markup alone is never a wall', () => {
  const unit = fc.constantFrom(
    '<',
    '>',
    '</',
    '<!--',
    '-->',
    '<script',
    '<svg/>',
    '<title>',
    '<form ',
    '&#x',
    'a ',
    '\0',
  )
  const property = fc.property(
    fc.string({ unit, maxLength: 60, size: 'max' }),
    fc.constantFrom(200, 403),
    (text, status) => {
      expect(findWall(status, {}, text)).toBeNull()
    },
  )
  fc.assert(property, { seed: 8, numRuns: 1000 })
})
