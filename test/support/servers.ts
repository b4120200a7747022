import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { findChromium, findOnPath } from '../../apps/service/find-program.ts'

export interface TestServer {
  url: string
  port: number
  /** Ends the server, and keeps its port and files for `start`. SIGKILL is a crash. */
  stop(signal?: NodeJS.Signals): Promise<void>
  start(): Promise<void>
  /** Signals all its processes without waiting: SIGSTOP freezes it, and SIGCONT thaws it. */
  signal(signal: NodeJS.Signals): void
  /** Ends the server and removes its files. */
  close(): Promise<void>
}

function findPostgresFolder() {
  const onPath = findOnPath('initdb', process.env)
  if (onPath) return dirname(realpathSync(onPath))
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).toSorted((a, b) => Number(b) - Number(a)) : []
  return versions
    .map((version) => join(debian, version, 'bin'))
    .find((bin) => existsSync(join(bin, 'initdb')))
}

const postgresFolder = findPostgresFolder()
const redisProgram = findOnPath('redis-server', process.env)
const poolerProgram = findOnPath('pgbouncer', { PATH: `${process.env.PATH}:/usr/sbin` })

export const hasPgBouncer = poolerProgram !== undefined
export const hasPostgres = postgresFolder !== undefined
export const hasRedis = redisProgram !== undefined
export const chromiumPath = process.env.TREADLIGHT_CHROMIUM_PATH || findChromium(process.env)

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

function untilReady(child: ChildProcess) {
  return new Promise<void>((resolve, reject) => {
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (chunk) => {
        output = (output + chunk).slice(-4000)
        if (/ready to accept connections|process up: PgBouncer/i.test(output)) resolve()
      })
    }
    child.once('error', reject)
    child.once('exit', () => reject(new Error(`${child.spawnfile} did not start:\n${output}`)))
  })
}

/** Each process of Postgres leads a group of its own, so they are found by their parent. */
function familyOf(parent: number) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number))
  return [parent, ...rows.filter((row) => row[1] === parent).map((row) => row[0]!)]
}

async function supervise(url: string, folder: string, launch: () => ChildProcess): Promise<TestServer> {
  let child: ChildProcess | undefined
  const isRunning = () => child?.exitCode === null && child.signalCode === null

  function signal(name: NodeJS.Signals) {
    if (!isRunning()) return
    for (const pid of familyOf(child!.pid!)) {
      try {
        process.kill(pid, name)
      } catch {
        // It ended after it was listed.
      }
    }
  }

  async function stop(name: NodeJS.Signals = 'SIGINT') {
    if (!isRunning()) return
    const closed = once(child!, 'close')
    signal(name === 'SIGKILL' ? name : 'SIGCONT')
    // Postgres takes SIGTERM to mean that it should wait for its clients to leave.
    child!.kill(name === 'SIGTERM' ? 'SIGINT' : name)
    await closed
  }

  async function start() {
    if (isRunning()) return
    child = launch()
    await untilReady(child)
  }

  function abandon() {
    signal('SIGKILL')
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }

  async function close() {
    await stop()
    abandon()
    process.off('exit', abandon)
  }

  process.once('exit', abandon)
  await start()
  return { url, port: Number(new URL(url).port), stop, start, signal, close }
}

function idOfNobody(flag: string) {
  return Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
}

/** Postgres and PgBouncer refuse to run as root, whose own temporary folder may be closed to others. */
function serverHome() {
  const user = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined
  const folder = mkdtempSync(join(user ? '/tmp' : tmpdir(), 'treadlight-postgres-'))
  if (user) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } }
  return { folder, options }
}

export async function startPostgres({ isDurable = false } = {}) {
  if (!postgresFolder) throw new Error('Postgres is not installed.')
  const { folder, options } = serverHome()
  const setup = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync']
  await promisify(execFile)(join(postgresFolder, 'initdb'), setup, options)
  const port = await freePort()
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    `fsync=${isDurable}`,
  ]
  const parameters = ['-D', folder, ...settings.flatMap((setting) => ['-c', setting])]
  return supervise(`postgres://postgres@127.0.0.1:${port}/postgres`, folder, () =>
    spawn(join(postgresFolder, 'postgres'), parameters, options),
  )
}

/** In session mode, for the user `postgres` and any database. */
export async function startPgBouncer(postgres: TestServer) {
  if (!poolerProgram) throw new Error('PgBouncer is not installed.')
  const { folder, options } = serverHome()
  const port = await freePort()
  const settings = `[databases]
* = host=127.0.0.1 port=${postgres.port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
server_login_retry = 1
query_wait_timeout = 1
`
  writeFileSync(join(folder, 'pgbouncer.ini'), settings)
  return supervise(`postgres://postgres@127.0.0.1:${port}/postgres`, folder, () =>
    spawn(poolerProgram, ['pgbouncer.ini'], options),
  )
}

/** Saves nothing, so it comes back empty after `stop`. */
export async function startRedis(extraParameters: string[] = []) {
  if (!redisProgram) throw new Error('Redis is not installed.')
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-redis-'))
  const port = await freePort()
  const parameters = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', ...extraParameters]
  return supervise(`redis://127.0.0.1:${port}`, folder, () =>
    spawn(redisProgram, parameters, { cwd: folder }),
  )
}
