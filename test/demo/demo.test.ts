import { execFile } from 'node:child_process'
import { readFileSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { createClient } from '../../apps/client/index.ts'
import { packagePath } from '../../apps/core/package-root.ts'
import { resourcesOn } from '../../apps/demo/pages.ts'
import { startReceiver } from '../../apps/demo/receiver.ts'
import { startShop } from '../../apps/demo/shop.ts'
import { takeTour } from '../../apps/demo/tour.ts'
import { launch, scratchFolder } from '../cli/command.ts'
import { chromiumPath, freePort } from '../support/servers.ts'
import { apiAt, startTestService, until } from '../support/service.ts'

function blocksOf(markdown: string, language: string) {
  return [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]!)
}

/** Without what differs from run to run, and a CSV's carriage returns. */
function comparable(text: string): string {
  return text
    .replaceAll(/\d{4}-\d\d-\d\d \d\d:\d\d/g, 'TIME')
    .replaceAll(/^Job [\da-f-]{36}/gm, 'Job ID')
    .replaceAll('\r\n', '\n')
}

/** Whatever the script leaves running ends with it. */
async function shell(script: string) {
  const guarded = `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n${script}`
  const cwd = scratchFolder()
  symlinkSync(packagePath('dist'), join(cwd, 'dist'))
  const options = { cwd, env: { PATH: process.env.PATH }, timeout: 90_000 }
  return (await promisify(execFile)('bash', ['-e', '-o', 'pipefail', '-c', guarded], options)).stdout
}

/** Runs a guide's commands in one shell, which must print each output that the guide shows. */
async function followGuide(name: string, ports) {
  const page = readFileSync(packagePath(`docs/${name}.md`), 'utf8').replaceAll(
    /\b(?:3000|4100|4200)\b/g,
    (port) => ports[port],
  )
  const printed = comparable(await shell(['exec 2>&1', ...blocksOf(page, 'sh')].join('\n')))
  expect(blocksOf(page, 'text'), name).not.toEqual([])
  for (const shown of blocksOf(page, 'text')) expect.soft(printed, name).toContain(comparable(shown))
}

test('the demo shows both days, then serves the commands of the docs', { timeout: 240_000 }, async () => {
  const temporary = scratchFolder()
  // A database of the user's own must be left alone.
  const env = {
    PORT: String(await freePort()),
    SHOP_PORT: '0',
    TMPDIR: temporary,
    DATABASE_URL: 'postgres://127.0.0.1:1/real',
  }
  const { child, output, ended } = launch('demo/main.js', [], {
    ...env,
    TREADLIGHT_CHROMIUM_PATH: chromiumPath,
  })
  await until(() => output.stdout.includes('Ctrl-C') || child.exitCode !== null, 150_000)

  expect(output.stderr).toBe('')
  for (const finding of [
    /Espresso machine +1299.00 +EUR +InStock/,
    /\/basket .*Disallow: \/basket/,
    /Write to \[redacted-email\] or call \[redacted-phone\]/,
    chromiumPath ? /rendered in Chromium\s+Mystery box +15.00/ : /JSON endpoint/,
    /8 records on 2 pages/,
    /changed +Cast iron pan +price 34.50 → 25.90/,
    /new +Stoneware teapot/,
    /gone +Egg timer/,
    /Price drops: 2 changes in shop prices/,
    /127.0.0.1:\d+\/#\/jobs\/[\da-f-]{36}\/changes/,
    /would have fired for\n +changed +Cast iron pan .*\n\n/,
    /cheapest first\n.*Pepper mill.*\n.*Linen apron.*\n.*Cast iron pan.*\n.*Oak chopping board.*\n\n/,
    /25.90 +since .*\n +34.50 +since/,
    /PS-102 +changed +price +34.5 +25.9/,
    /Trouble: 1 problem in shop prices/,
    /Took 1 URL off again. The other 2 pages answered 304/,
  ]) {
    expect.soft(output.stdout).toMatch(finding)
  }
  expect(Number(/Shortest pause +(\d+) ms/.exec(output.stdout)?.[1])).toBeGreaterThanOrEqual(100)
  expect(Number(/After a 429 +(\d+) ms/.exec(output.stdout)?.[1])).toBeGreaterThanOrEqual(1000)

  const [, api, shop] = /dashboard is at \S+:(\d+) and the shop at \S+:(\d+)/.exec(output.stdout)!
  const ports = { 3000: api, 4100: shop, 4200: await freePort() }
  for (const guide of ['price-watch', 'court-search', 'job-api']) await followGuide(guide, ports)

  const service = apiAt(`http://127.0.0.1:${api}`)
  const week = `/series/${/#\/watches\/(\S+)/.exec(output.stdout)![1]}`
  expect(await service.get(week)).toMatchObject({ hosts: 2, counts: { present: 12 }, warningCount: 0 })
  const changes = await service.list(`${week}/changes`)
  const daysAgo = changes.map(({ at }) => Math.round((Date.now() - Date.parse(at)) / 86_400_000))
  expect([...new Set(daysAgo)]).toEqual([0, 1, 2, 3, 4])
  await service.call('PUT', '/channels/mine', {
    type: 'slack',
    url: /http\S+\/messages/.exec(output.stdout)![0],
  })
  await service.post('/channels/mine/test')
  await until(() => output.stdout.includes('The channel mine works.'))

  const curl = /curl .*\\\n.*/.exec(output.stdout)![0]
  expect(JSON.parse(await shell(curl))).toMatchObject({
    kind: 'crawl',
    spec: { extract: { preset: 'product' } },
  })

  child.kill('SIGINT')
  expect((await ended).code).toBe(0)
  expect(readdirSync(temporary).filter((name) => name.startsWith('treadlight-demo'))).toEqual([])
})

test('without Chromium, the scripted price comes from its JSON', async () => {
  const [shop, service] = await Promise.all([startShop({ busyEvery: Infinity }), startTestService()])
  onTestFinished(() => shop.close())
  onTestFinished(service.stop)
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  let printed = ''
  await takeTour({
    client: createClient({ baseUrl: service.base }),
    shop,
    receiver,
    hasChromium: false,
    pauseMs: 100,
    signal: new AbortController().signal,
    print: (text) => (printed += text),
  })
  expect(printed).toMatch(/JSON endpoint \(no Chromium was found\)\s+Mystery box +15.00/)
})

test("the pan's price cut moves it to the first page", () => {
  const firstPageOn = (day: number): string | undefined => resourcesOn(day, '').get('/')?.body
  expect(firstPageOn(1)).not.toContain('Cast iron pan')
  expect(firstPageOn(2)).toContain('Cast iron pan')
})

test.each(['PORT', 'SHOP_PORT'])('a busy %s is named', async (variable) => {
  const squatter = await startShop()
  onTestFinished(() => squatter.close())
  const { port } = new URL(squatter.url)
  const { ended } = launch('demo/main.js', ['--exit'], { PORT: '0', SHOP_PORT: '0', [variable]: port })
  expect(await ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`Port ${port} is in use.* ${variable}=`),
  })
})
