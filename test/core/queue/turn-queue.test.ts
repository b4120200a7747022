import { setTimeout as wait } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { localQueue } from '../../../apps/core/queue/local-queue.ts'
import { openRedisQueue } from '../../../apps/core/queue/redis-queue.ts'
import type { TurnQueue } from '../../../apps/core/queue/turn-queue.ts'
import { childScript } from '../../support/child-script.ts'
import { silentLog } from '../../support/database.ts'
import { freePort, hasRedis, startRedis } from '../../support/servers.ts'

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 })
const lanesOf = (count: number) => Array.from({ length: count }, (_, index) => `shop${index}.example`)

async function redisServer(parameters?: string[]) {
  const server = await startRedis(parameters)
  onTestFinished(() => server.close())
  return server
}

async function redisQueue() {
  const server = await redisServer()
  const queue = await openRedisQueue(server.url, silentLog)
  onTestFinished(() => queue.close())
  return { server, queue }
}

/** A consumer whose turns all last until `finish` is called. */
function hold(queue: TurnQueue, concurrency: number) {
  const started: string[] = []
  let finish = () => {}
  const gate = new Promise<void>((resolve) => (finish = resolve))
  const stop = queue.consume(concurrency, async (lane) => {
    started.push(lane)
    await gate
  })
  onTestFinished(() => finish())
  return { started, finish, stop }
}

function contract(open: () => Promise<TurnQueue>) {
  test('a lane waits once, in order of arrival, whatever its name', async () => {
    const queue = await open()
    const lanes = ['b.example', '[::1]', 'a:b', 'a%3Ab', '7', '__proto__']
    await queue.wake([...lanes, 'b.example'])
    await queue.wake(lanes.toReversed())
    await queue.wake([])
    expect(await queue.waiting()).toBe(lanes.length)
    const { started, finish } = hold(queue, 1)
    finish()
    await until(() => expect(started).toEqual(lanes))
  })

  test('wake-ups during a turn give one more turn, after it', async () => {
    const queue = await open()
    const { started, finish, stop } = hold(queue, 4)
    await queue.wake(['a'])
    await until(() => expect(started).toEqual(['a']))
    await queue.wake(['a', 'a'])
    await queue.wake(['a', 'b'])
    await until(() => expect(started).toEqual(['a', 'b']))
    finish()
    await until(() => expect(started).toEqual(['a', 'b', 'a']))
    await stop()
    expect([started.length, await queue.waiting()]).toEqual([3, 0])
  })

  test('a turn that throws does not stop its lane', async () => {
    const queue = await open()
    let turns = 0
    queue.consume(1, async (lane) => {
      if (++turns < 3) await queue.wake([lane])
      throw new Error('planned')
    })
    await queue.wake(['a'])
    await until(() => expect(turns).toBe(3))
  })

  test('10,000 lanes fill the concurrency and no more', async () => {
    const queue = await open()
    const { started } = hold(queue, 515)
    await queue.wake(lanesOf(10_000))
    await until(() => expect(started).toHaveLength(515))
    expect(await queue.waiting()).toBe(10_000 - 515)
  })

  test('stopping waits for the turns under way and leaves the rest', async () => {
    const queue = await open()
    const { started, finish, stop } = hold(queue, 1)
    await queue.wake(['a', 'b'])
    await until(() => expect(started).toEqual(['a']))
    const stopping = stop()
    expect(await Promise.race([stopping, wait(100, 'waiting')])).toBe('waiting')
    finish()
    await stopping
    await queue.wake(['a'])
    expect([started, await queue.waiting()]).toEqual([['a'], 2])
  })
}

describe('in the process', () => contract(async () => localQueue()))

describe.skipIf(!hasRedis)('in Redis', () => {
  contract(async () => (await redisQueue()).queue)

  test('a wrong URL, a wrong password and eviction are refused with how to fix it', async () => {
    const evicting = await redisServer(['--maxmemory-policy', 'allkeys-lru'])
    const guarded = await redisServer(['--requirepass', 'secret'])
    await expect(openRedisQueue(evicting.url, silentLog)).rejects.toThrow('maxmemory-policy noeviction')
    await expect(openRedisQueue(guarded.url, silentLog)).rejects.toThrow(/REDIS_URL.*NOAUTH/)
    await expect(openRedisQueue(`redis://127.0.0.1:${await freePort()}`, silentLog)).rejects.toThrow(
      'ECONNREFUSED',
    )
    await expect(openRedisQueue('localhost', silentLog)).rejects.toThrow('redis://')
  })

  test('turns go on after Redis restarts empty, and leave nothing behind', async () => {
    const { server, queue } = await redisQueue()
    const { started, finish } = hold(queue, 128)
    await queue.wake(['a'])
    await until(() => expect(started).toEqual(['a']))
    await server.stop('SIGKILL')
    await queue.wake(['lost'])
    await expect(queue.waiting()).rejects.toThrow()
    finish()
    await server.start()
    await until(() => queue.waiting())
    await queue.wake(['a', ...lanesOf(500)])
    await until(() => expect(started).toHaveLength(502))
    const redis = new Redis(server.url)
    onTestFinished(() => redis.disconnect())
    await until(async () => expect(await redis.dbsize()).toBeLessThan(8))
    expect(await redis.xlen('bull:treadlight-turns:events')).toBeLessThan(300)
  })

  test("a killed process's turn is taken up by another", async () => {
    const { server, queue } = await redisQueue()
    const doomed = childScript(`
      const queue = await (await core('queue/redis-queue.js')).openRedisQueue('${server.url}', log)
      queue.consume(1, () => new Promise(() => console.log('started')))`)
    await queue.wake(['a'])
    await doomed.printed
    await doomed.kill()
    const { started, finish } = hold(queue, 1)
    finish()
    await until(() => expect(started).toEqual(['a']))
    await queue.wake(['a'])
    await until(() => expect(started).toEqual(['a', 'a']))
  })

  test.each(['SIGKILL', 'SIGSTOP'] as const)(
    'a process can end while Redis is unreachable after %s',
    async (signal) => {
      const server = await redisServer()
      const worker = childScript(`
      const queue = await (await core('queue/redis-queue.js')).openRedisQueue('${server.url}', log)
      const told = new Promise((resolve) => process.stdin.resume().on('end', resolve))
      queue.consume(128, () => (console.log('started'), told))
      await queue.wake(['a'])
      await told
      await queue.wake(['b'])
      await queue.close()`)
      await worker.printed
      server.signal(signal)
      worker.child.stdin.end()
      expect(await worker.exited).toEqual([0, null])
    },
  )
})
