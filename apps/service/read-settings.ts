import { isIP } from 'node:net'
import { availableParallelism } from 'node:os'
import ipaddr from 'ipaddr.js'
import type { Settings } from '../core/settings.ts'
import { readAlertSettings } from './alert-settings.ts'
import { findChromium, findOnPath, isProgram } from './find-program.ts'
import { loopbackAddress } from './addresses.ts'
import { misspeltVariables } from './misspelt-variables.ts'
import { readSigning, signingWarnings } from './signing-settings.ts'
import { readUserAgent } from './user-agent.ts'
import {
  invalid,
  keysOf,
  networksOf,
  pathOf,
  textOf,
  urlOf,
  wholeNumberOf,
  type Environment,
} from './variables.ts'

export type Role = 'serve' | 'api' | 'worker'

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']
const SHORT_KEY = 16

function bindOf(env: Environment): string {
  const bind = (textOf(env, 'TREADLIGHT_BIND') ?? loopbackAddress()).replace(/^\[(.*)\]$/, '$1').toLowerCase()
  if (isIP(bind) !== 0 || /^[a-z][\w.-]*$/.test(bind)) return bind
  throw invalid(
    `TREADLIGHT_BIND is "${bind}". Set it to an address such as 0.0.0.0, and put the port in PORT.`,
  )
}

function isLoopback(bind: string): boolean {
  return bind === 'localhost' || (ipaddr.isValid(bind) && ipaddr.process(bind).range() === 'loopback')
}

function chromiumOf(env: Environment): string | undefined {
  const given = textOf(env, 'TREADLIGHT_CHROMIUM_PATH')
  if (given === undefined) return findChromium(env)
  const path = isProgram(pathOf(given)) ? pathOf(given) : findOnPath(given, env)
  if (path) return path
  throw invalid(
    `TREADLIGHT_CHROMIUM_PATH is "${given}", which is not a program. Give the browser's executable file.`,
  )
}

function logLevelOf(env: Environment): string {
  const level = textOf(env, 'TREADLIGHT_LOG_LEVEL')?.toLowerCase().replace('warning', 'warn') ?? 'info'
  if (LOG_LEVELS.includes(level)) return level
  throw invalid(`TREADLIGHT_LOG_LEVEL is "${level}". Set it to one of ${LOG_LEVELS.join(', ')}.`)
}

function readEach(env: Environment): Settings {
  const cores = Math.min(availableParallelism(), 8)
  return {
    port: wholeNumberOf(env, 'PORT', 0, 65_535) ?? 3000,
    bind: bindOf(env),
    databaseUrl: urlOf(
      env,
      'DATABASE_URL',
      ['postgres', 'postgresql'],
      'postgres://user:password@host:5432/database',
    ),
    redisUrl: urlOf(env, 'REDIS_URL', ['redis', 'rediss'], 'redis://host:6379'),
    dataDir: pathOf(textOf(env, 'TREADLIGHT_DATA_DIR') ?? 'data'),
    apiKeys: keysOf(env, 'TREADLIGHT_API_KEYS'),
    readKeys: keysOf(env, 'TREADLIGHT_READ_KEYS'),
    adminKeys: keysOf(env, 'TREADLIGHT_ADMIN_KEYS'),
    ...readUserAgent(env),
    signing: readSigning(env),
    minDelayMs: wholeNumberOf(env, 'TREADLIGHT_MIN_DELAY_MS', 0, 3_600_000) ?? 1000,
    allowNetworks: networksOf(env, 'TREADLIGHT_ALLOW_NETWORKS'),
    webhookAllowNetworks: networksOf(env, 'TREADLIGHT_WEBHOOK_ALLOW_NETWORKS'),
    proxyUrl: urlOf(
      env,
      'TREADLIGHT_PROXY_URL',
      ['http', 'https'],
      'http://user:password@proxy.example:3128',
    ),
    ...readAlertSettings(env),
    retainHistoryDays: wholeNumberOf(env, 'TREADLIGHT_RETAIN_HISTORY_DAYS', 1, 36_500),
    retainDays: wholeNumberOf(env, 'TREADLIGHT_RETAIN_DAYS', 1, 36_500),
    concurrency: wholeNumberOf(env, 'TREADLIGHT_CONCURRENCY', 1, 20_000) ?? 512,
    readThreads: wholeNumberOf(env, 'TREADLIGHT_READ_THREADS', 1, 64) ?? cores,
    chromiumPath: chromiumOf(env),
    logLevel: logLevelOf(env),
  }
}

function allKeys({ apiKeys, readKeys, adminKeys }: Settings): string[] {
  return [...apiKeys, ...readKeys, ...adminKeys]
}

function checkTogether(settings: Settings, role: Role): void {
  if (role !== 'serve' && !(settings.databaseUrl && settings.redisUrl)) {
    const missing = [settings.databaseUrl ? [] : 'DATABASE_URL', settings.redisUrl ? [] : 'REDIS_URL'].flat()
    throw invalid(
      `"treadlight ${role}" needs Postgres and Redis. Set ${missing.join(' and ')}, or run "treadlight serve".`,
    )
  }
  if (role !== 'worker' && !isLoopback(settings.bind) && allKeys(settings).length === 0) {
    throw invalid(
      `TREADLIGHT_BIND is ${settings.bind}, which other machines can reach, and no key is set. ` +
        `Set TREADLIGHT_API_KEYS, or bind to ${loopbackAddress()}.`,
    )
  }
  if (settings.readKeys.some((key) => settings.apiKeys.includes(key) || settings.adminKeys.includes(key))) {
    throw invalid('A key in TREADLIGHT_READ_KEYS is also listed as one that can write. Keep it in one list.')
  }
}

function warningsFor(env: Environment, settings: Settings, role: Role): string[] {
  const warnings = [...misspeltVariables(env), ...signingWarnings(env)]
  if (!textOf(env, 'TREADLIGHT_CONTACT_URL')) {
    warnings.push(
      "TREADLIGHT_CONTACT_URL is not set. Set it to a page that tells a site's owner how to reach you.",
    )
  }
  if (role !== 'worker' && allKeys(settings).some((key) => key.length < SHORT_KEY)) {
    warnings.push(
      `An API key has under ${SHORT_KEY} characters. Make a longer one with: openssl rand -hex 24`,
    )
  }
  return warnings
}

/** The settings for one role, from environment variables. Throws a RequestError that names the variable at fault. */
export function readSettings(env: Environment, role: Role): { settings: Settings; warnings: string[] } {
  const settings = readEach(env)
  checkTogether(settings, role)
  return { settings, warnings: warningsFor(env, settings, role) }
}
