import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MOST_REQUESTS } from '../../apps/worker/render/resources.ts'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, linksTo, numbered, pauses, redirect, status, text, typed, wallPage } from '../support/site.ts'
import { js, read, running, SHOWN, shownBy } from './render-pages.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const render = (urls: string | string[], more = {}) =>
  service.crawl({ urls: [urls].flat(), render: { waitFor: 'output' }, extract: SHOWN, ...more })
const shown = async (url: string, more = {}) => shownBy((await render(url, more)).pages[0])

describe.skipIf(!chromiumPath)('a rendered page', () => {
  test('has its requests paced, logged, named and checked against robots.txt', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': running(
        `await Promise.allSettled(['/a', '/closed', '/b', '/c'].map((path) => fetch(path)))
         show(navigator.userAgent)`,
        `<link rel="stylesheet" href="/look.css"><img src="/photo.png"><video src="/film.mp4" autoplay></video>`,
      ),
      '/look.css': typed(
        'text/css',
        '@font-face{font-family:x;src:url(/x.woff)} *{font-family:x;background:url(/x.png)}',
      ),
      '*': text('fine'),
    })
    const { job, pages } = await render(site.url(), { delayMs: 250 })
    expect(shownBy(pages[0])).toBe(service.settings.userAgent)
    expect(site.paths()).toEqual(['/', '/look.css', '/a', '/b', '/c'])
    expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(249)
    expect(new Set(site.log.map(({ headers }) => headers['user-agent']))).toEqual(
      new Set([service.settings.userAgent]),
    )
    const { rows } = await service.store.database.pool.query(
      `SELECT url FROM requests WHERE job_id = $1 AND kind = 'resource' ORDER BY started_at`,
      [job.id],
    )
    expect(rows.map(({ url }) => url)).toEqual(['/look.css', '/a', '/b', '/c'].map((path) => site.url(path)))
  })

  test('sends only GET and HEAD, without Authorization or client hints', async () => {
    const site = await service.site(
      {
        '/': {
          headers: { 'set-cookie': 'session=1', 'accept-ch': 'sec-ch-ua-model, device-memory' },
          body: running(`document.cookie = 'mine=1'
            await fetch('/get', { headers: { authorization: 'Bearer a', 'x-shop': 'b', 'x-http-method-override': 'PUT' } })
            await fetch('/head', { method: 'HEAD' })
            show(${['POST', 'PUT', 'DELETE', 'OPTIONS'].map((method) => read('/write', { method })).join(' + ')})`),
        },
        '*': text('fine'),
      },
      // A secure context, to which Chromium gives its hints.
      'localhost',
    )
    expect(await shown(site.url(), { headers: { 'accept-language': 'de' } })).toBe('denied'.repeat(4))
    expect(site.log.slice(-3).map(({ method, path }) => method + path)).toEqual([
      'GET/',
      'GET/get',
      'HEAD/head',
    ])
    const { headers } = site.hits('/get')[0]!
    expect(Object.keys(headers).sort().join(' ')).toBe(
      'accept accept-encoding accept-language connection cookie host referer user-agent x-shop',
    )
    expect(headers['accept-language']).toBe('de')
  })

  test('reads another origin only where CORS lets it, also after a redirect', async () => {
    const open = { headers: { 'access-control-allow-origin': '*' }, body: 'open' }
    const other = await service.site({ '/open': open, '/closed': text('secret') })
    const api = await service.site(
      {
        '/': ({ headers }) => ({
          headers: { 'access-control-allow-origin': headers.origin! },
          body: String(headers['x-key']),
        }),
      },
      'api.cors-shop.example',
    )
    const keyed = { headers: { 'x-key': 'key' } }
    const reads = [
      read(other.url('/open'), keyed),
      read(other.url('/closed')),
      read('/away'),
      read(api.url(), keyed),
    ]
    const site = await service.site(
      { '/': running(`show([${reads.join()}].join())`), '/away': redirect(other.url('/closed')) },
      'cors-shop.example',
    )
    expect(await shown(site.url())).toBe('open,denied,denied,key')
    expect(other.hits('/open')[0]!.headers).not.toHaveProperty('x-key')
    expect(new Set([...other.log, ...api.log].map(({ method }) => method))).toEqual(new Set(['GET']))
  })

  test('has each hop of a redirect pass the gate, and knows where it led', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': running(
        `const { word } = await import('/old.js'); show(word + ${read('/sly')} + ${read('/loop')})`,
      ),
      '/old.js': redirect('/new/main.js'),
      '/new/main.js': js(`export * from './word.js'`),
      '/new/word.js': js(`export const word = 'moved'`),
      '/sly': redirect('/closed'),
      '/loop': redirect('/loop'),
    })
    expect(await shown(site.url())).toBe('moveddenieddenied')
    expect(site.paths()).toEqual(['/', '/old.js', '/new/main.js', '/new/word.js', '/sly', '/loop'])
  })

  test('cannot reach an address that the guard closes', async ({ skip }) => {
    let connections = 0
    const inner = createServer((socket) => {
      connections++
      socket.destroy()
    })
    await once(inner.listen(0, '::1'), 'listening').catch(() => skip('There is no IPv6 loopback.'))
    onTestFinished(() => void inner.close())
    const closed = `http://[::1]:${(inner.address() as AddressInfo).port}/`
    const site = await service.site({
      '/': running(`await fetch('${closed}', { mode: 'no-cors' }); show('read')`),
    })
    expect(await shown(site.url(), { timeoutMs: 1000 })).toContain(
      `Refused: GET ${closed}. ::1 is not a public address`,
    )
    expect(connections).toBe(0)
  })

  test('shares scripts within a run, and data never', async () => {
    const cached = { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' }
    const site = await service.site({
      '/plain.js': js(''),
      '/lasting.js': { headers: cached, body: '' },
      '/unkept.js': { headers: { ...cached, 'cache-control': 'no-store' }, body: '' },
      '/price': ({ nth }) => ({ headers: cached, body: String(nth) }),
      '*': running(
        `show(${read('/price')})`,
        ['plain', 'lasting', 'unkept'].map((name) => `<script src="/${name}.js"></script>`).join(''),
      ),
    })
    const counts = () => ['/plain.js', '/lasting.js', '/unkept.js'].map((path) => site.hits(path).length)
    expect((await render([site.url('/1'), site.url('/2')])).pages.map(shownBy)).toEqual(['1', '2'])
    expect(counts()).toEqual([1, 1, 2])
    expect(await shown(site.url('/1'))).toBe('3')
    expect(counts()).toEqual([2, 1, 3])
    service.clock.advance(301_000)
    await render(site.url('/1'))
    expect(counts()).toEqual([3, 2, 4])
  })

  test('is read once its requests have ended, though it polls, and its links are followed', async () => {
    const site = await service.site({
      '/': running(`setInterval(() => fetch('/poll'), 200)
        document.body.innerHTML = ${read('/menu')}; show('first')`),
      '/menu': linksTo('/next'),
      '/next': running(`alert('hello'); show('second')`),
      '/poll': text(''),
    })
    const { pages } = await render(site.url(), { render: true, follow: true })
    expect(pages.map(shownBy)).toEqual(['first', 'second'])
  })

  test('keeps its characters, its image addresses and no personal data', async () => {
    const body = running(
      `setTimeout(() => show('Größe ' + document.images[0].getAttribute('src') + ' given.surname@mail.example'), 200)`,
      `<img src="/real.png" onerror="this.src='/none.png'">`,
    )
    const site = await service.site({
      '/latin': typed('text/html', Buffer.from(`<meta charset="iso-8859-1">${body}`, 'latin1')),
      '/undeclared': typed('text/html', body),
    })
    const { pages } = await render([site.url('/latin'), site.url('/undeclared')])
    for (const page of pages) expect(shownBy(page)).toMatch(/^Größe \/real.png [^@]+$/)
  })

  test('that goes elsewhere is followed as a redirect is', async () => {
    const other = await service.site({ '*': running(`show('other')`) })
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': html(
        `<output>home</output>${['/moved', '/refresh', '/leaves', '/sly', '/ping', '/stays'].map((path) => `<a href="${path}">a</a>`).join('')}`,
      ),
      '/moved': running(`location.href = '/target'`),
      '/refresh': html('', '<meta http-equiv="refresh" content="0; url=/target?again">'),
      '/leaves': running(`location.replace('${other.url()}')`),
      '/sly': running(`location.href = '/closed'`),
      '/ping': running(`location.href = '/pong'`),
      '/pong': running(`location.href = '/ping'`),
      '/stays': running(
        `location.reload(); setTimeout(() => document.forms[0].submit(), 100); setTimeout(() => show('stayed'), 300)`,
        '<form method="post" action="/order"></form>',
      ),
      '*': running(`show('target')`),
    })
    const { pages } = await render(site.url(), { follow: true })
    expect(pages.map(shownBy).map((end) => end.split(':')[0])).toEqual([
      'home',
      'target',
      'target',
      'out_of_scope',
      'robots_disallowed',
      'too_many_redirects',
      'stayed',
    ])
    expect([other.log, site.hits('/closed'), site.hits('/order')].flat()).toEqual([])
    expect(site.hits('/stays')).toHaveLength(1)
  })

  test('names the selector that never came, and what was refused', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /api'),
      '/': running(`fetch('/graph', { method: 'POST' }); await fetch('/api/price?who=me'); show('never')`),
    })
    const message = await shown(site.url(), { timeoutMs: 1000 })
    expect(message).toMatch(/^timeout: Nothing matched waitFor "output"/)
    expect(message).toContain(
      `POST ${site.url('/graph')}. If it only asks for data, add its path to render.allowPost`,
    )
    expect(message).toContain(`GET ${site.url('/api/price')}. Line 2 of`)
  })

  test('fails past the cap on requests, or on its size', { timeout: 120_000 }, async () => {
    const paths = JSON.stringify(numbered(MOST_REQUESTS + 20))
    const site = await service.site({
      '/greedy': running(`${paths}.forEach((path) => fetch(path))`),
      '/huge': running(`show('é'.repeat(30_000))`),
      '*': text(''),
    })
    const urls = [site.url('/greedy'), site.url('/huge')]
    const [greedy, huge] = (await render(urls, { render: true, maxBodyBytes: 50_000 })).pages.map(shownBy)
    expect(greedy).toMatch(/^render_failed: The page is incomplete.*requests at most/)
    expect(huge).toMatch(/^too_large/)
    expect(site.paths()).toHaveLength(MOST_REQUESTS + 2)
  })

  test('does without another site that is down or walled, but not without its own', async () => {
    const down = await service.site({ '/robots.txt': status(503) })
    const walled = await service.site({ '*': { status: 403, body: wallPage } })
    const site = await service.site({
      '/': running(`show(${read(down.url('/a'))} + ${read(down.url('/b'))} + ${read(walled.url())})`),
      '/broken': running(`show(${read('/reset')})`),
      '/reset': (_hit, response) => void response.destroy(),
    })
    const { pages } = await render([site.url(), site.url('/broken')], { render: true, maxAttempts: 2 })
    expect(shownBy(pages[0])).toBe('denied'.repeat(3))
    expect(down.log).toHaveLength(1)
    expect(shownBy(pages[1])).toMatch(/^render_failed: The page is incomplete. Refused: GET \S+\/reset/)
  })

  const writesWall = running(`document.body.innerHTML = atob('${btoa(wallPage)}')`)
  test.each([
    ['is a challenge', wallPage.replace('</body>', `<script>fetch('/solve')</script></body>`), ['/']],
    ['asks for one', running(`await fetch('/api').catch(() => {}); await fetch('/solve')`), ['/', '/api']],
    ['turns into one', writesWall, ['/']],
  ])('that %s blocks its host', async (_name, page, paths) => {
    const site = await service.site({ '/': page, '/api': { status: 403, body: wallPage } })
    const { job, pages } = await render([site.url(), site.url('/next')], { timeoutMs: 1000 })
    expect(pages.map(({ reason }) => reason.code)).toEqual(['wall', 'host_blocked'])
    expect(job.status).toBe('blocked')
    expect((await service.crawl({ urls: [site.url('/later')] })).pages[0].reason.code).toBe('host_blocked')
    expect(site.paths()).toEqual(paths)
  })
})
