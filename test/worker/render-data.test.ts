import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, redirect, status, text, type Hit } from '../support/site.ts'
import { js, read, running, SHOWN, shownBy } from './render-pages.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const render = async (urls: string | string[], options = {}, more = {}) =>
  (
    await service.crawl({
      urls: [urls].flat(),
      render: { waitFor: 'output', ...options },
      extract: SHOWN,
      ...more,
    })
  ).pages
const messages = (page: any): string[] => (page.warnings ?? []).map(({ message }: any) => message)
const cookiesOf = ({ headers }: Hit) => headers.cookie?.split('; ').sort().join(' ')
const withCors = ({ headers }: Hit) => ({
  headers: {
    'access-control-allow-origin': headers.origin!,
    'access-control-allow-credentials': 'true',
    'set-cookie': 'theirs=1',
  },
  body: 'read',
})

describe.skipIf(!chromiumPath)("a rendered page's cookies", () => {
  test('go to its own site as a browser sends them, and end with the render', async () => {
    const api = await service.site({ '*': withCors }, 'api.jar-shop.example')
    const other = await service.site({ '*': withCors })
    const included = { credentials: 'include' }
    const site = await service.site(
      {
        '/start': redirect('/', { 'set-cookie': 'way=1; HttpOnly' }),
        '/': {
          headers: { 'set-cookie': ['csrf=2', 'wide=3; Domain=jar-shop.example', 'deep=4; Path=/deep'] },
          body: running(`document.cookie = 'mine=€'
            ${read('/sets')}; ${read('/deep/data')}; ${read('/bare', { credentials: 'omit' })}
            ${read(api.url(), included)}; ${read(other.url(), included)}; ${read(other.url(), included)}
            show(document.cookie.split('; ').sort().join(' '))`),
        },
        '/sets': ({ nth }) => (nth === 1 ? redirect('/between', { 'set-cookie': 'late=5' }) : text('')),
        '/between': redirect('/sets'),
        '/next': running(`${read('/afterwards')}; show('none' + document.cookie)`),
        '*': text(''),
      },
      'www.jar-shop.example',
    )
    const pages = await render([site.url('/start'), site.url('/next')])
    expect(pages.map(shownBy)).toEqual(['csrf=2 late=5 mine=€ wide=3', 'none'])
    expect(Buffer.from(cookiesOf(site.hits('/deep/data')[0]!)!, 'latin1').toString()).toBe(
      'csrf=2 deep=4 late=5 mine=€ way=1 wide=3',
    )
    expect(cookiesOf(site.hits('/sets')[1]!)).toContain('late=5 mine=')
    expect(cookiesOf(api.hits('/')[0]!)).toBe('wide=3')
    const without = [...other.log, ...site.hits('/bare'), ...site.hits('/afterwards')]
    expect(new Set(without.map(cookiesOf))).toEqual(new Set([undefined]))
  })

  test('go along when it navigates, also back to where it was', async () => {
    const site = await service.site({
      '/': ({ headers }) =>
        headers.cookie
          ? running(`show(document.cookie)`)
          : { headers: { 'set-cookie': 'visit=1; HttpOnly' }, body: running(`location.href = '/region'`) },
      '/region': running(`document.cookie = 'region=north'; location.href = '/'`),
    })
    expect((await render(site.url())).map(shownBy)).toEqual(['region=north'])
    expect(site.hits('/').map(cookiesOf)).toEqual([undefined, 'region=north visit=1'])
  })

  test("keep one visitor's script from the next, while a library is still shared", async () => {
    const site = await service.site({
      '/token.js': ({ headers }) => js(`globalThis.token = '${headers.cookie}'`),
      '/library.js': js(''),
      '*': ({ path }) => ({
        headers: { 'set-cookie': `visit=${path.slice(1)}` },
        body: running(`show(token)`, '<script src="/token.js"></script><script src="/library.js"></script>'),
      }),
    })
    const pages = await render(['/a', '/b', '/c'].map((path) => site.url(path)))
    expect(pages.map(shownBy)).toEqual(['visit=a', 'visit=b', 'visit=c'])
    expect(site.hits('/library.js')).toHaveLength(2)
  })
})

describe.skipIf(!chromiumPath)('a rendered page', () => {
  test('posts only where the job allows it, and never a password or a file', async () => {
    const api = await service.site({ '*': withCors }, 'api.post-shop.example')
    const other = await service.site({ '*': withCors })
    const headers = { 'content-type': 'application/json', 'x-csrf-token': 't', authorization: 'Bearer a' }
    const post = (url: string, body = '{"q":"Größe"}') => read(url, { method: 'POST', headers, body })
    const site = await service.site(
      {
        '/': running(`const form = new FormData(); form.append('cv', new File(['a'], 'cv.txt'))
          await fetch('/api/upload', { method: 'POST', body: form }).catch(() => {})
          await fetch('/api/blob', { method: 'POST', body: new Blob(['{}']) }).catch(() => {})
          navigator.sendBeacon('/api/beacon', 'a')
          show([${[
            post('/api/search'),
            post(api.url('/api/search')),
            post('/api/moved'),
            post('/api/sly'),
            post(other.url('/api/search')),
            post('/api/login', '{"password":"a"}'),
            post('/api/down'),
          ].join()}].join())`),
        '/api/moved': status(303, { location: '/result' }),
        '/api/sly': status(307, { location: '/cart' }),
        '/api/down': status(500),
        '*': ({ method }) => text(method),
      },
      'post-shop.example',
    )
    const [page] = await render(site.url(), { allowPost: ['/api/'] }, { maxAttempts: 2 })
    expect(shownBy(page)).toBe('POST,read,GET,denied,denied,denied,500')
    expect(site.paths().join(' ')).toBe(
      '/ /api/blob /api/search /api/moved /result /api/sly /api/down /api/down',
    )
    expect(other.log).toEqual([])
    expect(api.log.map(({ method }) => method)).toEqual(['GET', 'POST'])
    for (const [hit] of [site.hits('/api/search'), api.hits('/api/search')]) {
      expect(hit).toMatchObject({
        body: '{"q":"Größe"}',
        headers: { 'content-type': 'application/json', 'x-csrf-token': 't', origin: site.url('') },
      })
      expect(hit!.headers).not.toHaveProperty('authorization')
    }
    expect(messages(page)).toEqual([
      expect.stringMatching(/upload\. Its body has a file/),
      `Refused: POST ${site.url('/cart')}. If it only asks for data, add its path to render.allowPost.`,
      expect.stringMatching(/login\. Its body has a password/),
      expect.stringMatching(/down\. The answer was 500/),
      expect.stringMatching(/only to the page's own site/),
    ])
  })

  test('says what it was refused, and keeps its frames', async () => {
    const other = await service.site({ '*': text('closed to scripts') })
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': running(
        `const socket = new WebSocket('ws://' + location.host + '/live?key=secret')
         await new Promise((resolve) => (socket.onerror = resolve))
         for (const name of ['given.surname%40mail.example', 'b;session=secret', 'c?secret', 'd', 'e'])
           await fetch('/closed/' + name).catch(() => {})
         ${read('/token', { headers: { authorization: 'a' } })}; ${read(other.url())}
         navigator.sendBeacon('/beacon'); await fetch('/last')
         show(document.querySelector('iframe').getAttribute('src'))`,
        '<iframe src="/board"></iframe><img src="/photo.png"><video src="/film.mp4" autoplay></video>',
      ),
      '/token': status(401),
      '/last': text(''),
    })
    const [page] = await render(site.url())
    expect(shownBy(page)).toBe('/board')
    expect(messages(page)).toEqual([
      expect.stringMatching(/^Refused: WebSocket ws:\S+\/live\. WebSockets/),
      expect.stringMatching(/closed\/b, GET \S+\/closed\/c and 2 more\. Line 2 of/),
      expect.stringMatching(/token\. The answer was 401 Unauthorized\. .*Authorization/),
      expect.stringMatching(/^Refused: frame \S+\/board\. Frames/),
      expect.stringMatching(/CORS/),
    ])
    expect(messages(page).join()).not.toMatch(/secret|surname/)
  })

  test('has its open shadow roots read in the order shown, and redacted', async () => {
    const card = `<template shadowrootmode="open"><style>b{color:red}</style>
      <slot name="first"></slot> <inner-part><slot></slot></inner-part> <slot name="none">four</slot></template>`
    const site = await service.site({
      '/': running(
        `const inner = document.querySelector('shop-card').shadowRoot.querySelector('inner-part')
         inner.attachShadow({ mode: 'open' }).innerHTML =
           '<div class="two">two</div><slot></slot> <i>given.surname@mail.example</i> <u>Seller</u>'`,
        `<p><shop-card>${card}<b>three</b><b slot="first">one</b><b slot="unused">unseen</b></shop-card></p>`,
      ),
    })
    const extract = { fields: { all: 'shop-card', two: 'p shop-card inner-part .two' } }
    const [page] = await render(
      site.url(),
      { waitFor: 'shop-card .two' },
      { extract, redactSelectors: ['u'] },
    )
    expect(page.records).toEqual([
      { all: expect.stringMatching(/^one two three [^@\s]+( removed\S)? four$/), two: 'two' },
    ])
  })

  test('opens at its route, which may change without a redirect', async () => {
    const site = await service.site({
      '/': running(`const first = location.hash
        if (first === '#/old') location.href = '/app#/new'
        else if (first === '#/away') location.href = '/app'
        else { location.hash = '#/moved'; location.reload(); setTimeout(() => show(first + location.hash), 100) }`),
      '/app': running(`show('app' + location.hash)`),
    })
    const pages = await render(['/#/firm/41', '/#/old', '/#/away'].map((path) => site.url(path)))
    expect(pages.map(shownBy)).toEqual(['#/firm/41#/moved', 'app#/new', 'app'])
    expect(site.hits('/')).toHaveLength(3)
  })
})

describe.skipIf(!chromiumPath)('scrolling', () => {
  const ROWS = { each: 'li', fields: { name: ':scope' } }
  /** A list that gets five more rows, always from the same URL, when its end comes into view. */
  const listOf = (parts: number, style = '') => ({
    '/': running(
      `const more = async () => list.insertAdjacentHTML('beforeend', await (await fetch('/more')).text())
       await more()
       new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && more()).observe(end)`,
      `<style>li{height:300px}</style><div style="${style}"><ul id="list"></ul><p id="end">End</p></div>`,
    ),
    '/more': ({ nth }: Hit) => (nth > parts ? '' : `<li>Part ${nth}</li>`.repeat(5)),
  })
  /** It loads on each scroll event near the end, also one that the browser makes to keep the footer in view. */
  const aboveFooter = running(
    `const more = () => list.insertAdjacentHTML('beforeend', '<li>Row</li>'.repeat(5))
     more()
     onscroll = () => scrollY + innerHeight >= document.documentElement.scrollHeight - 5 && setTimeout(more, 50)`,
    '<style>li{height:300px}</style><ul id="list"></ul><footer style="height:900px">Footer</footer>',
  )
  async function rowsOf(routes: object, options: object) {
    const site = await service.site({ ...routes })
    const [page] = await render(site.url(), { waitFor: undefined, ...options }, { extract: ROWS })
    return [page.records.length, ...messages(page)]
  }

  test('goes on as often as the job says, and warns of a list that may have more', async () => {
    const [limited, short, unasked, never] = await Promise.all([
      rowsOf(listOf(99, 'height:500px;overflow:auto'), { scroll: 3, waitFor: 'li' }),
      rowsOf(listOf(2), { scroll: 50 }),
      rowsOf({ '/': aboveFooter }, {}),
      rowsOf(listOf(99), { scroll: 0 }),
    ])
    expect(limited).toEqual([20, expect.stringContaining('Raise render.scroll')])
    expect(short).toEqual([10])
    expect(unasked).toEqual([10, expect.stringContaining('Set render.scroll')])
    expect(never).toEqual([5])
  })

  test('loads sections that wait to come into view, and warns of rows that leave', async () => {
    const sections = running(
      `const lazily = (box, then) => new IntersectionObserver(async ([{ isIntersecting }], observer) => {
         if (!isIntersecting) return
         observer.disconnect(); box.innerHTML = ${read('/part')}; then?.(box.lastChild)
       }).observe(box)
       lazily(middle, lazily)`,
      '<div style="margin:3000px 0" id="middle">…</div><hr>',
    )
    const lazy = { '/': sections, '/part': '<li>Offer</li><div style="margin-top:5000px">…</div>' }
    const virtual = html(`<ul id="list" style="height:4000px"></ul><script>
      const draw = () => (list.innerHTML = Array.from({ length: 20 }, (_, row) => '<li>Row ' + (scrollY + row)).join(''))
      draw(); addEventListener('scroll', draw)</script>`)
    expect(
      await Promise.all([
        rowsOf(lazy, {}),
        rowsOf(lazy, { waitFor: 'li + div li' }),
        rowsOf({ '/': virtual }, {}),
      ]),
    ).toEqual([[2], [2], [20, expect.stringContaining('removes rows')]])
  })
})
