import { randomUUID } from 'node:crypto'
import { createClient, type Client } from '../client/index.ts'
import { RequestError } from '../core/request-error.ts'
import type { Settings } from '../core/settings.ts'
import { hasCluster } from '../core/store/db/embedded/folder.ts'
import { UsageError } from './exit-codes.ts'
import { httpUrl, loopbackAddress } from '../service/addresses.ts'
import { textOf } from '../service/variables.ts'

export interface ServiceFlags {
  service?: string
}

/**
 * What a command needs of a service that it has to start itself. Only a crawl gets a worker,
 * so that reading data neither runs a schedule nor continues an unfinished job.
 */
export type Need = 'stored data' | 'api' | 'worker'

export function serviceUrlOf(flags: ServiceFlags): string | undefined {
  const typed = flags.service?.trim() ?? textOf(process.env, 'TREADLIGHT_URL')
  if (typed === undefined) return undefined
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`)
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) {
    return (url.origin + url.pathname).replace(/\/+$/, '')
  }
  const source = flags.service === undefined ? 'TREADLIGHT_URL' : '--service'
  throw new UsageError(
    `${source} must be a URL such as http://127.0.0.1:3000. A key goes in TREADLIGHT_API_KEY.`,
  )
}

function apiKeyOf(): string | undefined {
  const key = textOf(process.env, 'TREADLIGHT_API_KEY')
  if (key === undefined || /^[!-~]+$/.test(key)) return key
  throw new UsageError('TREADLIGHT_API_KEY has a space or a character beyond ASCII. Set it to the key alone.')
}

function explained(error: unknown, { dataDir, bind, port }: Settings): unknown {
  if (!(error instanceof RequestError && error.message.includes('is in use'))) return error
  return new RequestError(
    'conflict',
    `The data folder ${dataDir} is in use by another Treadlight process. If that is a running service, add ` +
      `--service ${httpUrl(bind, port)}. Otherwise wait for it to end.`,
  )
}

async function startOwnService(need: Need): Promise<{ client: Client; stop: () => Promise<void> }> {
  const { readSettings } = await import('../service/read-settings.ts')
  // The API serves this command alone, so other users of the machine are kept out by a key.
  const apiKey = randomUUID()
  const keys = { TREADLIGHT_API_KEYS: apiKey, TREADLIGHT_READ_KEYS: '', TREADLIGHT_ADMIN_KEYS: '' }
  const env = { ...process.env, ...keys, TREADLIGHT_BIND: loopbackAddress() }
  const { settings, warnings } = readSettings(env, 'serve')
  if (settings.databaseUrl === undefined && !hasCluster(settings.dataDir)) {
    if (need === 'stored data') {
      throw new UsageError(
        `There is no data in ${settings.dataDir}. Give --service URL, or set TREADLIGHT_DATA_DIR.`,
      )
    }
    console.error(`Making a data folder at ${settings.dataDir}`)
  }
  if (need !== 'stored data') for (const warning of warnings) console.error(warning)

  const [{ startService }, { pino }] = await Promise.all([import('../service/start.ts'), import('pino')])
  const log = pino(
    { level: textOf(env, 'TREADLIGHT_LOG_LEVEL') ? settings.logLevel : 'error' },
    process.stderr,
  )
  try {
    const service = await startService(need === 'worker' ? 'serve' : 'api', { ...settings, port: 0 }, log)
    return { client: createClient({ baseUrl: service.url ?? '', apiKey }), stop: () => service.stop() }
  } catch (error) {
    throw explained(error, settings)
  }
}

/** Runs `work` against the service that was given, or else against one of its own. */
export async function withService<Result>(
  flags: ServiceFlags,
  need: Need,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const baseUrl = serviceUrlOf(flags)
  if (baseUrl !== undefined) return work(createClient({ baseUrl, apiKey: apiKeyOf() }))
  const { client, stop } = await startOwnService(need)
  try {
    return await work(client)
  } finally {
    await stop()
  }
}
