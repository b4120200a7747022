import { textOf, type Environment } from './variables.ts'

const PREFIX = 'TREADLIGHT_'

export const SERVICE_VARIABLES = [
  'PORT',
  'DATABASE_URL',
  'REDIS_URL',
  'TREADLIGHT_BIND',
  'TREADLIGHT_DATA_DIR',
  'TREADLIGHT_API_KEYS',
  'TREADLIGHT_READ_KEYS',
  'TREADLIGHT_ADMIN_KEYS',
  'TREADLIGHT_USER_AGENT',
  'TREADLIGHT_CONTACT_URL',
  'TREADLIGHT_SIGNING_KEY_FILE',
  'TREADLIGHT_STANDBY_KEY_FILE',
  'TREADLIGHT_SIGNATURE_AGENT',
  'TREADLIGHT_SIGNATURE_AGENT_FORM',
  'TREADLIGHT_MIN_DELAY_MS',
  'TREADLIGHT_ALLOW_NETWORKS',
  'TREADLIGHT_WEBHOOK_ALLOW_NETWORKS',
  'TREADLIGHT_PROXY_URL',
  'TREADLIGHT_PUBLIC_URL',
  'TREADLIGHT_SMTP_URL',
  'TREADLIGHT_MAIL_FROM',
  'TREADLIGHT_RETAIN_DAYS',
  'TREADLIGHT_RETAIN_HISTORY_DAYS',
  'TREADLIGHT_CONCURRENCY',
  'TREADLIGHT_READ_THREADS',
  'TREADLIGHT_CHROMIUM_PATH',
  'TREADLIGHT_LOG_LEVEL',
]

const KNOWN = new Set([...SERVICE_VARIABLES, 'TREADLIGHT_URL', 'TREADLIGHT_API_KEY'])

function letterPairs(name: string): string[] {
  const letters = name.toUpperCase().replace(PREFIX, '')
  return Array.from({ length: letters.length - 1 }, (_, index) => letters.slice(index, index + 2))
}

/** Dice's coefficient, from 0 to 1. */
function likeness(first: string, second: string): number {
  const ours = new Set(letterPairs(first))
  const theirs = new Set(letterPairs(second))
  const shared = [...ours].filter((pair) => theirs.has(pair))
  return (2 * shared.length) / (ours.size + theirs.size)
}

function warningFor(name: string): string {
  const [nearest = ''] = SERVICE_VARIABLES.toSorted(
    (first, second) => likeness(name, second) - likeness(name, first),
  )
  const hint = likeness(name, nearest) >= 0.5 ? ` Did you mean ${nearest}?` : ''
  return `${name} is not a setting, and is ignored.${hint}`
}

export function misspeltVariables(env: Environment): string[] {
  return Object.keys(env)
    .filter((name) => name.toUpperCase().startsWith(PREFIX) && !KNOWN.has(name) && textOf(env, name))
    .map(warningFor)
}
