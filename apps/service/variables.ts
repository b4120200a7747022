import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { parseNetworks } from '../core/http/address-guard.ts'
import { RequestError } from '../core/request-error.ts'

export type Environment = Record<string, string | undefined>

export function invalid(message: string): RequestError {
  return new RequestError('invalid', message)
}

/** Undefined if unset or empty. Quotes are removed, since `docker run --env-file` leaves them on. */
export function textOf(env: Environment, name: string): string | undefined {
  const text = env[name]?.trim().replace(/^(["'])(.*)\1$/s, '$2')
  return text?.trim() || undefined
}

/** A shell expands "~", but a file of variables does not. */
export function pathOf(text: string): string {
  return resolve(text.replace(/^~(?=$|\/)/, homedir))
}

export function wholeNumberOf(
  env: Environment,
  name: string,
  least: number,
  most: number,
): number | undefined {
  const text = textOf(env, name)
  if (text === undefined) return undefined
  const value = Number(text)
  if (/^\d+$/.test(text) && value >= least && value <= most) return value
  throw invalid(`${name} is "${text}". Set it to a whole number from ${least} to ${most}, in digits only.`)
}

/** The error does not repeat the value, which may hold a password. */
export function urlOf(
  env: Environment,
  name: string,
  schemes: string[],
  example: string,
): string | undefined {
  const text = textOf(env, name)
  if (text === undefined) return undefined
  // A Postgres URL for a Unix socket has a user but no host, which the URL standard does not allow.
  const url = URL.parse(text.replace('@/', '@localhost/'))
  if (url && schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`))) return text
  throw invalid(`${name} must be a URL such as ${example}. Percent-encode any / ? or # in a password.`)
}

export function keysOf(env: Environment, name: string): string[] {
  const keys = (textOf(env, name) ?? '')
    .split(',')
    .map((key) => key.trim())
    .filter(Boolean)
  if (keys.every((key) => /^[!-~]+$/.test(key))) return [...new Set(keys)]
  throw invalid(`${name} has a key with a space or a character beyond ASCII. Separate keys with commas.`)
}

export function networksOf(env: Environment, name: string): string[] {
  try {
    return parseNetworks(textOf(env, name) ?? '')
  } catch (error) {
    throw error instanceof RequestError ? invalid(`${name}: ${error.message}`) : error
  }
}
