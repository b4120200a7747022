// Takes a checkout from any state to a built one: installs, generates the Prisma client and compiles.
// Each step runs only if what it reads has changed, unless --force is given.
// With --types it only generates the client, for the linter and the type checker, and never installs.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const CLIENT = 'apps/core/store/db/generated'
const DASHBOARD_CONFIG = 'apps/dashboard/vite.config.ts'
const BIN = 'dist/apps/cli/main.js'
const GENERATED = 'node_modules/.cache/treadlight/generated'
const COMPILED = 'dist/.built-from'

const isForced = process.argv.includes('--force')
const isForTypes = process.argv.includes('--types')
/** npm runs `prepare` at the end of an install. */
const followsInstall =
  process.env.npm_lifecycle_event === 'prepare' && ['install', 'ci'].includes(process.env.npm_command)

function fail(message) {
  console.error(message)
  process.exit(1)
}

/** All output goes to stderr, which leaves stdout to the command that follows the build. */
function run(command, parameters, options = {}) {
  const { status, error } = spawnSync(command, parameters, { stdio: ['ignore', 2, 2], ...options })
  if (status !== 0)
    fail(`The build stopped at: ${[command, ...parameters].join(' ')} ${error?.message ?? ''}`)
}

function readJson(path) {
  return JSON.parse(fs.readFileSync(path, 'utf8'))
}

function runTool(packageName, tool, parameters, env = {}) {
  const { bin } = readJson(`node_modules/${packageName}/package.json`)
  run(process.execPath, [join('node_modules', packageName, bin[tool]), ...parameters], {
    env: { ...process.env, ...env },
  })
}

function filesIn(path) {
  if (!fs.existsSync(path)) return []
  if (!fs.statSync(path).isDirectory()) return [path]
  return fs
    .readdirSync(path)
    .toSorted()
    .flatMap((name) => filesIn(join(path, name)))
}

function fingerprint(paths) {
  const hash = createHash('sha256')
  for (const file of paths.flatMap(filesIn)) hash.update(file).update(fs.readFileSync(file))
  return hash.digest('hex')
}

function step({ stamp, reads, isNeeded, work }) {
  const current = fingerprint(reads)
  if (!isNeeded && fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === current) return
  fs.rmSync(stamp, { force: true })
  work()
  fs.mkdirSync(dirname(stamp), { recursive: true })
  fs.writeFileSync(stamp, current)
}

/** npm writes its record of node_modules last, so an install that was cut short has none. */
function isInstalled() {
  if (!fs.existsSync('node_modules/.package-lock.json')) return false
  const present = readJson('node_modules/.package-lock.json').packages
  const wanted = Object.entries(readJson('package-lock.json').packages)
  return wanted.every(([path, entry]) => {
    const isOptional = entry.optional || entry.devOptional || entry.peer
    return path === '' || (present[path] ? present[path].version === entry.version : isOptional)
  })
}

function install() {
  console.error('Installing dependencies…')
  // No dependency needs its install script, and Prisma's would try to download an engine.
  const flags = [
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-dry-run',
    '--no-global',
  ]
  run('npm', ['ci', ...flags, '--loglevel=error'], { shell: process.platform === 'win32' })
}

function generate() {
  // Prisma downloads a schema engine unless it is told of one, although generating never runs it.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' }
  runTool('prisma', 'prisma', ['generate', '--no-hints'], env)
}

function compile() {
  console.error('Building…')
  // tsc does not delete the output of a source file that has since moved.
  fs.rmSync('dist/apps', { recursive: true, force: true })
  runTool('typescript', 'tsc', [])
  if (fs.existsSync(DASHBOARD_CONFIG)) {
    const output = ['--outDir', join(process.cwd(), 'dist/dashboard'), '--emptyOutDir']
    const parameters = [
      'build',
      'apps/dashboard',
      '--config',
      DASHBOARD_CONFIG,
      ...output,
      '--logLevel',
      'warn',
    ]
    runTool('vite', 'vite', parameters, { NODE_ENV: 'production' })
  }
  fs.chmodSync(BIN, 0o755)
}

const [major, minor] = process.versions.node.split('.').map(Number)
if (major < 20 || (major === 20 && minor < 19))
  fail(`Treadlight needs Node 20.19 or later, not ${process.version}.`)

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
// An installed package comes built, and has no source.
if (!fs.existsSync('apps')) process.exit(0)

// That install left the tools out on purpose, as --omit=dev does.
if (followsInstall && !fs.existsSync('node_modules/typescript')) process.exit(0)

if (isForTypes && !fs.existsSync('node_modules/prisma'))
  fail('The tools are not installed. Run: npm run build')
if (!isForTypes && !followsInstall && !isInstalled()) install()
step({
  stamp: GENERATED,
  reads: ['prisma/schema.prisma', 'package-lock.json'],
  isNeeded: isForced || !fs.existsSync(join(CLIENT, 'client.ts')),
  work: generate,
})
if (isForTypes) process.exit(0)
step({
  stamp: COMPILED,
  reads: ['apps', 'tsconfig.json', 'package-lock.json'],
  isNeeded: isForced || !fs.existsSync(BIN),
  work: compile,
})
