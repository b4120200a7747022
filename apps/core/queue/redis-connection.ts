import { Redis, type RedisOptions } from 'ioredis'
import { RequestError } from '../request-error.ts'
import { withinLimit } from './time-limit.ts'

const SHARED_OPTIONS = {
  connectTimeout: 3000,
  disconnectTimeout: 200,
  keepAlive: 5000,
  retryStrategy: (tries: number): number => Math.min(tries * 100, 1000),
} satisfies RedisOptions

/** For consuming turns: its commands wait for Redis to come back, as BullMQ's workers require. */
export function patientConnection(redisUrl: string): Redis {
  return new Redis(redisUrl, { ...SHARED_OPTIONS, maxRetriesPerRequest: null })
}

function checkEviction(memoryInfo: string): void {
  const policy = /^maxmemory_policy:(\S+)/m.exec(memoryInfo)?.[1] ?? 'noeviction'
  if (policy === 'noeviction') return
  throw new RequestError(
    'invalid',
    `The Redis at REDIS_URL evicts keys (maxmemory-policy is ${policy}), which would corrupt the queue. ` +
      'Set "maxmemory-policy noeviction" in its configuration.',
  )
}

/** For wake-ups: it has been seen to answer, and its commands fail at once while Redis is unreachable. */
export async function promptConnection(redisUrl: string): Promise<Redis> {
  if (!/^rediss?:\/\//i.test(redisUrl) || !URL.canParse(redisUrl)) {
    throw new RequestError(
      'invalid',
      'REDIS_URL must look like redis://host:6379 or rediss://user:password@host:6379.',
    )
  }
  const redis = new Redis(redisUrl, {
    ...SHARED_OPTIONS,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    socketTimeout: 10_000,
  })
  // A failed connect() says only that the connection is closed. The cause comes as an event.
  let cause: Error | undefined
  redis.on('error', (error: Error) => (cause ??= error))
  try {
    await withinLimit(redis.connect(), 5000)
    if (cause) throw cause
    checkEviction(await withinLimit(redis.info('memory'), 5000))
    return redis
  } catch (error) {
    redis.disconnect()
    if (error instanceof RequestError) throw error
    const reason: unknown = cause instanceof AggregateError ? cause.errors[0] : (cause ?? error)
    throw new RequestError(
      'unavailable',
      `Redis cannot be used through REDIS_URL (${reason instanceof Error ? reason.message : String(reason)}). ` +
        'Check its host, port and password, and that Redis is running.',
    )
  }
}
