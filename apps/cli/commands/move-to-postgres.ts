import { existsSync } from 'node:fs'
import { pino } from 'pino'
import { RequestError } from '../../core/request-error.ts'
import { copyDatabase, type CopiedTable } from '../../core/store/db/copy-database.ts'
import { clusterFolder } from '../../core/store/db/embedded/folder.ts'
import { startEmbedded } from '../../core/store/db/embedded/start.ts'
import { connectToPostgres } from '../../core/store/db/postgres.ts'
import { inColumns } from '../output/columns.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { readSettings } from '../../service/read-settings.ts'

async function copyFolder(dataDir: string, databaseUrl: string): Promise<CopiedTable[]> {
  const log = pino({ level: 'silent' })
  const target = await connectToPostgres(databaseUrl, log)
  try {
    // Not openDatabase, which would apply migrations to the folder.
    const source = await startEmbedded({ dataDir, imageCache: undefined }, log)
    const announce = (table: string): void => console.error(`Copying ${table}…`)
    return await copyDatabase(source.pool, target, announce).finally(() => source.stop())
  } finally {
    await target.end()
  }
}

function explained(error: unknown, dataDir: string): RequestError {
  const cause = error instanceof Error ? error.message : String(error)
  if (!(error instanceof RequestError)) {
    return new RequestError(
      'unavailable',
      `The copy failed (${cause}). ${dataDir} is as it was: fix the cause, and try again.`,
    )
  }
  if (!cause.includes('is in use')) return error
  return new RequestError(
    'conflict',
    `The data folder ${dataDir} is in use. Stop the service, then try again.`,
  )
}

export async function moveToPostgres(): Promise<number> {
  // No API is started, so where it would listen does not matter.
  const { dataDir, databaseUrl } = readSettings({ ...process.env, TREADLIGHT_BIND: '' }, 'serve').settings
  if (databaseUrl === undefined) throw new UsageError('Set DATABASE_URL to the empty database to copy into.')
  if (!existsSync(clusterFolder(dataDir))) {
    throw new UsageError(
      `There is no embedded database in ${dataDir}. Set TREADLIGHT_DATA_DIR to its folder.`,
    )
  }
  const tables = await copyFolder(dataDir, databaseUrl).catch((error: unknown) => {
    throw explained(error, dataDir)
  })
  console.log(
    inColumns([['TABLE', 'ROWS'], ...tables.map(({ name, rows }) => [name, String(rows)])]).join('\n'),
  )
  console.error(
    `Copied and counted. Start the service with this DATABASE_URL, and keep ${dataDir} as a backup.`,
  )
  return EXIT.completed
}
