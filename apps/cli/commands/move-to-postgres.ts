import { pino } from 'pino'
import { copyDatabase, type CopiedTable } from '../../core/store/db/copy-database.ts'
import { startEmbedded } from '../../core/store/db/embedded/start.ts'
import { connectToPostgres } from '../../core/store/db/postgres.ts'
import { checkHasDatabase, folderError, folderSettings } from '../data-folder.ts'
import { inColumns } from '../output/columns.ts'
import { EXIT, UsageError } from '../exit-codes.ts'

async function copyFolder(dataDir: string, databaseUrl: string): Promise<CopiedTable[]> {
  const log = pino({ level: 'warn' }, process.stderr)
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

export async function moveToPostgres(): Promise<number> {
  const { dataDir, databaseUrl } = folderSettings()
  if (databaseUrl === undefined) throw new UsageError('Set DATABASE_URL to the empty database to copy into.')
  checkHasDatabase(dataDir)
  const tables = await copyFolder(dataDir, databaseUrl).catch((error: unknown) => {
    throw folderError(error, dataDir)
  })
  console.log(
    inColumns([['TABLE', 'ROWS'], ...tables.map(({ name, rows }) => [name, String(rows)])]).join('\n'),
  )
  console.error(
    `Copied and counted. Start the service with this DATABASE_URL, and keep ${dataDir} as a backup.`,
  )
  return EXIT.completed
}
