import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import pg from 'pg'
import { createClient, type Client } from '../apps/client/index.ts'
import { packagePath } from '../apps/core/package-root.ts'
import { freePort, startPostgres, startRedis } from '../test/support/servers.ts'
import { openLoadSite, type LoadSite, type SiteShape } from './load-site.ts'

/** `serve` on the embedded database, `serve` on Postgres and Redis, or `api` and one `worker` on them. */
export type Layout = 'embedded' | 'serve' | 'split'

/** A full vacuum also gives back the room of deleted rows. */
type Vacuum = 'VACUUM' | 'VACUUM FULL'

export interface Deployment {
  site: LoadSite
  client: Client
  /** The first serves the API, and the last crawls. */
  pids: number[]
  /** The size of all tables and indexes, after a vacuum. Not for the embedded database. */
  storedBytes(vacuum?: Vacuum): Promise<number>
}

type Cleanup = () => unknown

async function startRole(role: string, env: NodeJS.ProcessEnv, cleanups: Cleanup[]): Promise<number> {
  const child = spawn(process.execPath, [packagePath('dist/apps/cli/main.js'), role], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  cleanups.push(() => child.kill() && exited)
  await new Promise<void>((resolve, reject) => {
    void exited.then(() => reject(new Error(`treadlight ${role} ended.`)))
    createInterface(child.stdout).on('line', (line) => {
      if (line.includes('Treadlight is running')) resolve()
      if (line.includes('"level":"error"')) console.error(line)
    })
  })
  return child.pid ?? 0
}

/** Runs `work` with a fresh API process on a database, and no worker. */
export async function withApi<Result>(
  databaseUrl: string,
  work: (client: Client, pid: number) => Promise<Result>,
): Promise<Result> {
  const cleanups: Cleanup[] = []
  try {
    const redis = await startRedis()
    cleanups.push(() => redis.close())
    const env = { PORT: String(await freePort()), DATABASE_URL: databaseUrl, REDIS_URL: redis.url }
    const pid = await startRole('api', env, cleanups)
    return await work(createClient({ baseUrl: `http://127.0.0.1:${env.PORT}` }), pid)
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup()
  }
}

async function storedBytes(databaseUrl: string | undefined, vacuum: Vacuum = 'VACUUM'): Promise<number> {
  const client = new pg.Client(databaseUrl)
  await client.connect()
  await client.query(vacuum)
  const { rows } = await client.query<{ bytes: number }>(
    'SELECT sum(pg_total_relation_size(relid))::float8 AS bytes FROM pg_stat_user_tables',
  )
  await client.end()
  return rows[0]?.bytes ?? 0
}

/** Runs `work` with a fresh service and load site, with every commit flushed to disk as in production. */
export async function withDeployment<Result>(
  layout: Layout,
  shape: SiteShape,
  work: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  const cleanups: Cleanup[] = []
  try {
    const site = await openLoadSite(shape)
    const dataDir = mkdtempSync(join(tmpdir(), 'treadlight-bench-'))
    cleanups.push(
      () => site.close(),
      () => rmSync(dataDir, { recursive: true }),
    )
    const servers =
      layout === 'embedded' ? [] : await Promise.all([startPostgres({ isDurable: true }), startRedis()])
    cleanups.push(...servers.map((server) => () => server.close()))
    const env = {
      NODE_OPTIONS: process.env.NODE_OPTIONS,
      NODE_EXTRA_CA_CERTS: site.authorityFile,
      PORT: String(await freePort()),
      DATABASE_URL: servers[0]?.url,
      REDIS_URL: servers[1]?.url,
      TREADLIGHT_DATA_DIR: dataDir,
      TREADLIGHT_MIN_DELAY_MS: String(shape.delayMs),
      TREADLIGHT_ALLOW_NETWORKS: '127.0.0.0/8',
    }
    const pids: number[] = []
    for (const role of layout === 'split' ? ['api', 'worker'] : ['serve'])
      pids.push(await startRole(role, env, cleanups))
    const client = createClient({ baseUrl: `http://127.0.0.1:${env.PORT}` })
    return await work({ site, client, pids, storedBytes: (vacuum) => storedBytes(env.DATABASE_URL, vacuum) })
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup()
  }
}
