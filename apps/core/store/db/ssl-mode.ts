import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ConnectionOptions } from 'node:tls'
import { reasonOf } from '../../reason.ts'
import { refuse } from '../../request-error.ts'

/** False is a connection without TLS. */
export type Tls = ConnectionOptions | false

/** The parameters of DATABASE_URL that are read here. pg gives them another meaning than psql does. */
export const TLS_PARAMETERS = ['ssl', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey']

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']
const DEFAULT_FILES = { sslrootcert: 'root.crt', sslcert: 'postgresql.crt', sslkey: 'postgresql.key' }

function modeOf(parameters: URLSearchParams, env: NodeJS.ProcessEnv): string {
  const ssl = parameters.get('ssl')
  // pg's own spellings keep the meaning that they have in pg.
  const fromSsl =
    ssl && (ssl === '0' || ssl === 'false' ? 'disable' : ssl === 'no-verify' ? ssl : 'verify-full')
  const impliesTls = ['sslrootcert', 'sslcert', 'sslkey'].some((name) => parameters.get(name))
  const isDirect = parameters.get('sslnegotiation') === 'direct'
  const mode =
    parameters.get('sslmode') ||
    fromSsl ||
    env.PGSSLMODE ||
    (impliesTls || isDirect ? 'verify-full' : 'prefer')
  if (MODES.includes(mode) || mode === 'no-verify') return mode
  const source = parameters.get('sslmode') ? 'sslmode in DATABASE_URL' : 'PGSSLMODE'
  return refuse(`${source} is "${mode}". Set it to one of ${MODES.join(', ')}.`)
}

/** A file that the URL names must exist. One from a variable or from ~/.postgresql is used if it does. */
function fileOf(
  name: keyof typeof DEFAULT_FILES,
  parameters: URLSearchParams,
  env: NodeJS.ProcessEnv,
): string | undefined {
  const named = parameters.get(name)
  const usual = env.HOME && join(env.HOME, '.postgresql', DEFAULT_FILES[name])
  const path = named || env[`PG${name.toUpperCase()}`] || usual
  if (!path || (!named && !existsSync(path))) return undefined
  try {
    const text = readFileSync(path, 'utf8')
    if (!text.includes('-----BEGIN ')) throw new Error('it is not in PEM format')
    return text
  } catch (error) {
    return refuse(`The ${name} file for DATABASE_URL cannot be read (${reasonOf(error)}). Check ${path}.`)
  }
}

/** The ways to connect that `sslmode` allows, in the order in which libpq tries them. */
export function tlsChoices(parameters: URLSearchParams, env: NodeJS.ProcessEnv): Tls[] {
  const mode = modeOf(parameters, env)
  if (mode === 'disable') return [false]
  const own = { cert: fileOf('sslcert', parameters, env), key: fileOf('sslkey', parameters, env) }
  const unchecked = { ...own, rejectUnauthorized: false }
  if (mode === 'no-verify') return [unchecked]

  // Anyone can get a certificate from a public authority, so with those the host name is always checked.
  const byPublicAuthority = { ...own, rejectUnauthorized: true }
  if ((parameters.get('sslrootcert') || env.PGSSLROOTCERT) === 'system') return [byPublicAuthority]
  const ca = fileOf('sslrootcert', parameters, env)
  const anyName = mode === 'verify-full' ? {} : { checkServerIdentity: () => undefined }
  const byOwnAuthority = { ...byPublicAuthority, ...anyName, ca }

  let encrypted: Tls[]
  if (ca === undefined) encrypted = [mode.startsWith('verify') ? byPublicAuthority : unchecked]
  else if (parameters.get('sslrootcert')) encrypted = [byOwnAuthority]
  // A root certificate that only happens to be on the machine may be meant for another server.
  else encrypted = [byOwnAuthority, byPublicAuthority]

  if (mode === 'allow') return [false, ...encrypted]
  return mode === 'prefer' ? [...encrypted, false] : encrypted
}
