// Packs the project, installs it in an empty folder outside the checkout, and uses it as a user would.
// With --git it installs the last commit from the repository instead.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath, pathToFileURL } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const scratch = mkdtempSync(join(tmpdir(), 'treadlight-package-'))
const project = join(scratch, 'project')
const bin = join(project, 'node_modules/.bin/treadlight')

/** Compiled with no types but the package's own and the browser's. */
const TYPED_USE = `
import { createClient, type Job } from 'treadlight/client'

export async function priceAt(baseUrl: string, url: string): Promise<unknown> {
  const client = createClient({ baseUrl })
  const { id } = await client.createJob({ urls: [url], extract: { fields: { price: { css: 'p', type: 'number' } } } })
  const job: Job = await client.waitForJob(id)
  for await (const record of client.records(job.id)) return record.price
}

export async function mistakes(client: ReturnType<typeof createClient>): Promise<void> {
  // @ts-expect-error: the path is missing.
  await client.call('getJob')
  // @ts-expect-error: there is no such status.
  await client.call('listJobs', { query: { status: 'done' } })
  // @ts-expect-error: it is not a list.
  client.iterate('getHealth')
  // @ts-expect-error: a page has no such field.
  for await (const page of client.iterate('listPages', { path: { id: '' } })) page.title
}
`

function run(command, parameters, cwd) {
  execFileSync(command, parameters, { cwd, stdio: ['ignore', 'inherit', 'inherit'] })
}

function packed() {
  run('npm', ['pack', '--loglevel=error', '--pack-destination', scratch], root)
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'))
  return join(scratch, tarball)
}

function install() {
  const source = process.argv.includes('--git') ? `git+${pathToFileURL(root).href}` : packed()
  mkdirSync(project)
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }')
  run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', source], project)
}

function compileTypedUse() {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] }
  writeFileSync(join(project, 'use.ts'), TYPED_USE)
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['use.ts'] }))
  run(join(root, 'node_modules/.bin/tsc'), [], project)
  return import(pathToFileURL(join(project, 'use.js')).href)
}

async function addressOf(service) {
  for await (const line of createInterface(service.stdout)) {
    const url = /running at ([^"\s]+)/.exec(line)?.[1]
    if (url) return url
  }
  throw new Error('treadlight serve ended before it was running.')
}

async function checkDashboard(baseUrl) {
  const page = await (await fetch(baseUrl)).text()
  const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1]
  assert.ok(script, `The dashboard is missing: ${page}`)
  const response = await fetch(new URL(script, baseUrl))
  await response.text()
  assert.match(response.headers.get('content-type'), /javascript/)
}

async function checkService({ priceAt }) {
  const site = createServer((request, response) => {
    response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end('<p>$12.50</p>')
  })
  await once(site.listen(0, '127.0.0.1').unref(), 'listening')
  const settings = { PORT: '0', TREADLIGHT_ALLOW_NETWORKS: '127.0.0.1', TREADLIGHT_MIN_DELAY_MS: '10' }
  const env = { PATH: process.env.PATH, ...settings }
  const service = spawn(bin, ['serve'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 120_000,
  })
  const exited = once(service, 'exit')
  try {
    const baseUrl = await addressOf(service)
    service.stdout.resume()
    assert.equal(await priceAt(baseUrl, `http://127.0.0.1:${site.address().port}/`), 12.5)
    assert.match(execFileSync(bin, ['jobs', '--service', baseUrl], { env, encoding: 'utf8' }), /completed/)
    await checkDashboard(baseUrl)
  } finally {
    service.kill()
    await exited
  }
  assert.equal(service.exitCode, 0)
}

try {
  install()
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  assert.equal(execFileSync(bin, ['--version'], { encoding: 'utf8' }).trim(), version)
  await checkService(await compileTypedUse())
  console.log('The package installs, serves, crawls and has a typed client.')
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
