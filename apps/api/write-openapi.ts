import { writeFileSync } from 'node:fs'
import { pino } from 'pino'
import { packagePath } from '../core/package-root.ts'
import { buildApi } from './app.ts'
import { openApiYaml } from './openapi.ts'

// No handler runs here, so nothing behind the routes is opened.
const unused = { database: {}, apiKeys: [], readKeys: [], adminKeys: [] } as never
const log = pino({ level: 'silent' })

const api = await buildApi({ store: unused, settings: unused, reader: unused, preflight: unused, log })
await api.ready()
writeFileSync(process.argv[2] ?? packagePath('openapi.yaml'), openApiYaml(api))
await api.close()
