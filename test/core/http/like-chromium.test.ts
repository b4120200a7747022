import { createServer } from 'node:net'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { chromiumPath } from '../../support/servers.ts'
import { listen } from './sites.ts'
import { OK, PAGE, SLOPPY_FRAMES } from './sloppy-answers.ts'

/** No name resolves and the proxy is no host, so the browser reaches only loopback. */
const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=http://dead-end.invalid:1',
  '--disable-quic',
]

test.skipIf(!chromiumPath)('Chromium finds the same page in the answers that are repaired', async () => {
  const answers = Object.values(SLOPPY_FRAMES)
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      const index = Number(/^GET \/(\d+)/.exec(request.toString())?.[1])
      socket.end(answers[index] ?? `${OK}Content-Type: text/html\r\n\r\nStart`, 'latin1')
    }),
  )
  const { url } = await listen(server)
  const browser = await chromium.launch({ executablePath: chromiumPath, args: LOOPBACK_ONLY })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  await page.goto(url)
  for (const [index, name] of Object.keys(SLOPPY_FRAMES).entries()) {
    const text = await page.evaluate(async (path) => (await fetch(path)).text(), `/${index}`).catch(String)
    expect([name, text]).toEqual([name, PAGE])
  }
})
