import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import { createServer as createTlsServer } from 'node:tls'
import { Redis } from 'ioredis'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openRedisQueue } from '../../../apps/core/queue/redis-queue.ts'
import { scratchFolder, treadlight } from '../../cli/command.ts'
import { makeCertificate } from '../../support/certificate.ts'
import { silentLog } from '../../support/database.ts'
import { hasRedis, startRedis } from '../../support/servers.ts'

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 })

async function redisServer(parameters?: string[]) {
  const server = await startRedis(parameters)
  const admin = new Redis(server.url, { enableReadyCheck: false })
  onTestFinished(() => (admin.disconnect(), server.close()))
  return { ...server, admin }
}

async function consumedQueue(url: string) {
  const queue = await openRedisQueue(url, silentLog)
  onTestFinished(() => queue.close())
  const turns = new Set<string>()
  queue.consume(1, async (lane) => void turns.add(lane))
  /** Wakes it again and again, as the sweeper does. */
  const expectTurn = (lane: string) =>
    until(async () => {
      await queue.wake([lane])
      expect(turns).toContain(lane)
    })
  return { queue, expectTurn }
}

function forward(socket: Socket, port: number) {
  const onward = connect(port, '127.0.0.1').on('error', () => {})
  socket
    .on('error', () => {})
    .pipe(onward)
    .pipe(socket)
}

async function portOf(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return (server.address() as AddressInfo).port
}

describe.skipIf(!hasRedis)('Redis as operators set it up', () => {
  test('a user without dangerous commands, CLIENT or other keys', async () => {
    const { url, admin } = await redisServer()
    await admin.acl('SETUSER', 'app', 'on', '>pw', '~bull:*', '+@all', '-@dangerous', '-client')
    await (await consumedQueue(url.replace('//', '//app:pw@'))).expectTurn('a')
    await admin.acl('SETUSER', 'app', '-@scripting')
    await expect(openRedisQueue(url.replace('//', '//app:pw@'), silentLog)).rejects.toThrow(/NOPERM.*rights/)
  })

  test('a server whose INFO, CONFIG and CLIENT are removed', async () => {
    const { url } = await redisServer(
      ['INFO', 'CONFIG', 'CLIENT'].flatMap((name) => ['--rename-command', name, '']),
    )
    await (await consumedQueue(url)).expectTurn('a')
  })

  test('TLS sends the server name', async () => {
    const { port } = await redisServer()
    const { cert, key } = makeCertificate(scratchFolder(), 'redis')
    const names: unknown[] = []
    const front = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) => {
      names.push(socket.servername)
      forward(socket, port)
    })
    const env = { REDIS_URL: `rediss://localhost:${await portOf(front)}`, NODE_EXTRA_CA_CERTS: cert }
    expect([(await treadlight(['health'], env)).code, names]).toEqual([0, ['localhost']])
  })

  test('after a failover the queue is down until its address leads to the new primary', async () => {
    const [old, next] = await Promise.all([redisServer(), redisServer()])
    let primary = old
    const url = `redis://127.0.0.1:${await portOf(createServer((socket) => forward(socket, primary.port)))}`
    const { queue, expectTurn } = await consumedQueue(url)
    await expectTurn('before')
    await old.admin.replicaof('127.0.0.1', next.port)
    await expect(queue.waiting()).rejects.toThrow()
    await expect(openRedisQueue(url, silentLog)).rejects.toThrow('It is a replica')
    primary = next
    await expectTurn('after')
    await until(async () => expect(await queue.waiting()).toBe(0))
  })

  test('a server that is out of memory counts as down', async () => {
    const { url, admin } = await redisServer()
    const { queue } = await consumedQueue(url)
    await admin.config('SET', 'maxmemory', '1')
    await expect(queue.waiting()).rejects.toThrow('OOM')
  })
})
