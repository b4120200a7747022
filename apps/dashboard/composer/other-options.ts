import type { JobRequest } from '../../client/index.ts'
import { FormError } from '../words/errors.ts'
import { isSame } from './same.ts'

export const OTHERS = 'Other options, as JSON'

/** Options that have a control, and where it is. If the JSON could set one too, that control would not tell the truth. */
const CONTROLS: Partial<Record<keyof JobRequest, string>> = {
  name: 'Name',
  urls: 'URLs',
  paginate: 'Next pages',
  follow: 'Links and sitemaps',
  sitemaps: 'Links and sitemaps',
  include: 'Links and sitemaps',
  exclude: 'Links and sitemaps',
  extract: 'What to read',
  overrides: 'Rules for one site',
  alerts: 'Alerts',
  maxPages: 'Most pages',
  delayMs: 'Pause between requests',
  purpose: 'The data is for',
  render: 'Run each page’s scripts',
  snapshots: 'Keep a copy of each version of a page',
  webhook: 'Webhook URL',
}

function refuse(message: string): never {
  throw new FormError({ label: OTHERS }, message)
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}')
  } catch (error) {
    return refuse(`The other options are not valid JSON. ${(error as Error).message}`)
  }
}

export function othersIn(text: string): Partial<JobRequest> {
  const others = parsed(text)
  if (typeof others !== 'object' || others === null || Array.isArray(others))
    refuse('The other options must be a JSON object, such as { "maxDepth": 2 }.')
  const [key, control] = Object.entries(CONTROLS).find(([name]) => name in others) ?? []
  if (key) refuse(`Take "${key}" out of the other options, and set it under “${control}”.`)
  return others
}

/** As a stored job has them when nothing was asked for. */
const DEFAULTS: Record<string, unknown> = {
  timeoutMs: 30_000,
  maxAttempts: 4,
  maxBodyBytes: 10 * 1024 * 1024,
  scope: 'host',
  headers: {},
  personalData: 'redact',
  redactSelectors: [],
}

export function othersTextOf(options: object): string {
  const asked = Object.entries(options).filter(([key, value]) => !isSame(value, DEFAULTS[key]))
  return asked.length > 0 ? JSON.stringify(Object.fromEntries(asked), null, 2) : ''
}

export function othersWords(text: string): string {
  try {
    return Object.keys(othersIn(text)).join(', ')
  } catch {
    return 'other options that need correcting'
  }
}
