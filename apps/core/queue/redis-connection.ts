import { isIP } from 'node:net'
import { Redis, type RedisOptions } from 'ioredis'
import { reasonOf } from '../reason.ts'
import { refuse, RequestError } from '../request-error.ts'
import { withinLimit } from './time-limit.ts'

/** What a primary answers once it has become a replica. A new connection may reach the new primary. */
const DEMOTED = /\b(READONLY|UNBLOCKED|MASTERDOWN)\b/

/** A write from a script, as all of BullMQ's are. It changes nothing, since the key never exists. */
const EMPTY_WRITE = "return redis.call('SET', KEYS[1], '', 'XX')"

const SHARED_OPTIONS = {
  connectTimeout: 3000,
  disconnectTimeout: 200,
  keepAlive: 5000,
  // That check uses INFO, which a Redis user may not be allowed.
  enableReadyCheck: false,
  retryStrategy: (tries: number): number => Math.min(tries * 100, 1000),
  reconnectOnError: ({ message }: Error): boolean => DEMOTED.test(message),
} satisfies RedisOptions

/** Node sends no server name unless it is given one, and a hosted Redis may route by that name. */
function tlsOf(redisUrl: string): RedisOptions['tls'] {
  const { protocol, hostname } = new URL(redisUrl)
  if (protocol !== 'rediss:') return undefined
  return isIP(hostname) || hostname.startsWith('[') ? {} : { servername: hostname }
}

/** For consuming turns: its commands wait for Redis to come back, as BullMQ's workers require. */
export function patientConnection(redisUrl: string): Redis {
  return new Redis(redisUrl, { ...SHARED_OPTIONS, tls: tlsOf(redisUrl), maxRetriesPerRequest: null })
}

/** Rejects if Redis answers but takes no turns, as when it is a replica or out of memory. */
export async function checkWritable(redis: Redis): Promise<void> {
  await redis.eval(EMPTY_WRITE, 1, 'bull:treadlight-turns:write-check')
}

/** `info` is empty where INFO is not allowed. */
function checkServer(info: string): void {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1]
  const policy = field('maxmemory_policy') ?? 'noeviction'
  if (policy !== 'noeviction') {
    refuse(
      `The Redis at REDIS_URL evicts keys (maxmemory-policy is ${policy}), which would corrupt the queue. ` +
        'Set "maxmemory-policy noeviction" in its configuration.',
    )
  }
  const version = field('redis_version') ?? ''
  if (/^[1-4]\./.test(version))
    refuse(`The Redis at REDIS_URL is version ${version}. Use version 5 or later.`)
  if (field('cluster_enabled') === '1')
    refuse('The Redis at REDIS_URL is part of a Redis Cluster, which is not supported. Use a single server.')
}

function newPromptConnection(redisUrl: string): Redis {
  const options = {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    socketTimeout: 10_000,
  }
  try {
    if (/^rediss?:\/\//i.test(redisUrl))
      return new Redis(redisUrl, { ...SHARED_OPTIONS, ...options, tls: tlsOf(redisUrl) })
  } catch {
    // The parser's error may quote the password.
  }
  return refuse(
    'REDIS_URL must look like redis://host:6379 or rediss://user:password@host:6379. ' +
      'Percent-encode any % / ? or # in a password.',
  )
}

function connectionError(error: unknown, { password }: RedisOptions): RequestError {
  // A server quotes the arguments of a command that it does not know.
  const reason = password ? reasonOf(error).replaceAll(password, '***') : reasonOf(error)
  let advice = 'Check its host, port and password, and that Redis is what listens there.'
  if (DEMOTED.test(reason)) advice = 'It is a replica: give the address of the primary.'
  if (reason.includes('NOPERM')) advice = 'Its user needs the rights ~bull:* +@all -@dangerous.'
  return new RequestError('unavailable', `Redis cannot be used through REDIS_URL (${reason}). ${advice}`)
}

/** For wake-ups: it has been seen to take writes, and its commands fail at once while Redis is unreachable. */
export async function promptConnection(redisUrl: string): Promise<Redis> {
  const redis = newPromptConnection(redisUrl)
  // A failed connect() says only that the connection is closed. The cause comes as an event.
  let cause: Error | undefined
  redis.on('error', (error: Error) => (cause ??= error))
  try {
    await withinLimit(redis.connect(), 5000)
    if (cause) throw cause
    const info = redis.info().catch(() => '')
    checkServer(await withinLimit(info, 5000))
    await withinLimit(checkWritable(redis), 5000)
    return redis
  } catch (error) {
    redis.disconnect()
    throw error instanceof RequestError ? error : connectionError(cause ?? error, redis.options)
  }
}
