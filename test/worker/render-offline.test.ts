import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { chromium } from 'playwright-core'
import { describe, expect, onTestFinished, test } from 'vitest'
import { OFFLINE_FLAGS } from '../../apps/worker/render/browser.ts'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { text } from '../support/site.ts'
import { js, running, SHOWN, shownBy } from './render-pages.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })

/** For a browser that may reach the listener and nothing else, not even by announcing itself over mDNS. */
const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-features=WebRtcHideLocalIpsWithMdns',
  '--allow-loopback-in-peer-connection',
]

/** Notes any TCP connection and any UDP packet. */
async function openListener() {
  const heard: string[] = []
  const tcp = createServer((socket) => {
    heard.push('tcp')
    socket.destroy()
  })
  const udp = createSocket('udp4', () => heard.push('udp'))
  await Promise.all([
    once(tcp.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ])
  onTestFinished(() => {
    tcp.close()
    udp.close()
  })
  return {
    heard,
    tcp: `127.0.0.1:${(tcp.address() as AddressInfo).port}`,
    udp: `127.0.0.1:${udp.address().port}`,
  }
}

type Listener = Awaited<ReturnType<typeof openListener>>

const peerCall = ({ tcp, udp }: Listener) => `
  const peer = new RTCPeerConnection({ iceServers: [
    { urls: 'stun:${udp}' }, { urls: 'turn:${tcp}?transport=tcp', username: 'a', credential: 'b' }] })
  peer.createDataChannel('a')
  await peer.setLocalDescription()`

/** Every way to a connection but an ordinary request, which the gate would answer. */
function escapingPage(listener: Listener) {
  const { tcp, udp } = listener
  const url = `http://${tcp}/`
  const sockets = `new WebSocket('ws://${tcp}'); new EventSource('${url}'); new WebTransport('https://${udp}')`
  const attempts = [
    sockets,
    peerCall(listener),
    `const { RTCPeerConnection } = document.querySelector('#blank').contentWindow; ${peerCall(listener)}`,
    `navigator.sendBeacon('${url}', 'a')`,
    `new Worker(URL.createObjectURL(new Blob([\`${sockets}\`])))`,
    `new SharedWorker(URL.createObjectURL(new Blob([\`fetch('${url}')\`])))`,
    `await ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/service-worker.js')`,
    `window.open('${url}')`,
    `new (window.open().WebSocket)('ws://${tcp}')`,
    `document.querySelector('#download').click()`,
    `document.querySelector('#away').click()`,
  ]
  const hints = ['preconnect', 'dns-prefetch', 'prefetch', 'prerender', 'manifest', 'icon']
  const rules = JSON.stringify({ prefetch: [{ urls: [url] }], prerender: [{ urls: [url, '/guess'] }] })
  return {
    headers: {
      link: `<${url}>; rel=preconnect`,
      'content-security-policy-report-only': `img-src 'none'; report-uri ${url}`,
    },
    body: running(
      `${attempts.map((attempt) => `(async () => { ${attempt} })().catch(() => {});`).join('\n')}
       setTimeout(() => show('tried'), 2500)`,
      `${hints.map((rel) => `<link rel="${rel}" href="${url}">`).join('')}
       <script type="speculationrules">${rules}</script>
       <iframe id="blank"></iframe><iframe src="${url}"></iframe>
       <iframe srcdoc="<meta http-equiv='refresh' content='0; url=${url}'>"></iframe>
       <iframe sandbox="allow-scripts" srcdoc="<script>new WebSocket('ws://${tcp}')</script>"></iframe>
       <object data="${url}"></object><img src="${url}"><audio src="${url}" autoplay></audio>
       <a id="download" href="/file" download ping="${url}">a</a><a id="away" href="${url}" target="_blank">b</a>`,
    ),
  }
}

describe.skipIf(!chromiumPath)('the browser', () => {
  test('opens no connection for a page that tries every way', async () => {
    const listener = await openListener()
    const site = await service.site({ '/': escapingPage(listener), '*': js('') }, 'localhost')
    const { pages } = await service.crawl({
      urls: [site.url()],
      render: { waitFor: 'output' },
      extract: SHOWN,
    })
    expect(shownBy(pages[0])).toBe('tried')
    expect(listener.heard).toEqual([])
    expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/.well-known/tdmrep.json', '/'])
  })

  test("sends a worker's requests through the gate", async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': running(`new Worker('/worker.js').onmessage = ({ data }) => show(data)`),
      '/worker.js': js(
        `fetch('/closed').catch(() => fetch('/open')).then((reply) => reply.text()).then(postMessage)`,
      ),
      '*': text('worked'),
    })
    const { pages } = await service.crawl({
      urls: [site.url()],
      render: { waitFor: 'output' },
      extract: SHOWN,
      timeoutMs: 5000,
    })
    expect(shownBy(pages[0])).toBe('worked')
    expect(site.paths()).toEqual(['/', '/worker.js', '/open'])
  })

  async function tryWith(args: string[], listener: Listener) {
    const browser = await chromium.launch({ executablePath: chromiumPath, args })
    onTestFinished(() => browser.close())
    const page = await browser.newPage()
    await page.evaluate(`(async () => { ${peerCall(listener)}; globalThis.peer = peer })()`)
    // The call stays open in its page while another page navigates.
    const second = await browser.newPage()
    await second.goto(`http://${listener.tcp}/`, { waitUntil: 'commit' }).catch(() => {})
  }

  test('is kept offline by its flags alone, where the listener would otherwise hear it', async () => {
    const [guarded, control] = [await openListener(), await openListener()]
    await tryWith(OFFLINE_FLAGS, guarded)
    await tryWith(LOOPBACK_ONLY, control)
    await until(() => control.heard.includes('tcp') && control.heard.includes('udp'))
    expect(guarded.heard).toEqual([])
  })
})
