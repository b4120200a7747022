import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import type { FastifyBaseLogger, FastifyInstance } from 'fastify'
import type { Logger } from 'pino'
import type { Preflight } from '../core/jobs/preflight.ts'
import type { Purpose } from '../core/jobs/spec.ts'
import type { Reader } from '../core/reading/threads/reader.ts'
import type { Settings } from '../core/settings.ts'
import type { Store } from '../core/store/store.ts'
import type { Db } from '../core/store/db/database.ts'
import type { Interruption } from './shutdown.ts'

export interface ApiDependencies {
  store: Store
  settings: Settings
  reader: Reader
  log: Logger
  preflight: (url: string, purpose?: Purpose) => Promise<Preflight>
  /** The folder of the built dashboard, if it is not the package's own. */
  dashboardFolder?: string
}

/** What each file of routes is given. */
export interface RouteContext extends ApiDependencies {
  db: Db
  interruption: Interruption
}

/** Fastify, with each route's types derived from its schema. */
export type Api = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>
