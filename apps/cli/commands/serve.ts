import { pino } from 'pino'
import { VERSION } from '../../core/package-root.ts'
import { readSettings, type Role } from '../../service/read-settings.ts'
import { startService } from '../../service/start.ts'

/** After this long, something hangs. Exiting loses nothing: the leases expire and another worker continues. */
const STOP_LIMIT_MS = 25_000

function nextSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.on('SIGINT', resolve)
    process.on('SIGTERM', resolve)
  })
}

/** Runs `serve`, `api` or `worker` until the process is told to stop. */
export async function runRole(role: Role): Promise<void> {
  const { settings, warnings } = readSettings(process.env, role)
  const log = pino({
    level: settings.logLevel,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  })
  for (const warning of warnings) log.warn(warning)
  const stopSignal = nextSignal()
  const service = await startService(role, settings, log)
  const where = service.url ? ` at ${service.url}` : ''
  log.info({ role, version: VERSION, userAgent: settings.userAgent }, `Treadlight is running${where}`)

  log.info({ signal: await stopSignal }, 'Stopping, once the requests under way have ended.')
  setTimeout(() => {
    log.error('Stopping took too long.')
    process.exit(1)
  }, STOP_LIMIT_MS).unref()
  await service.stop()
  log.info('Stopped.')
}
