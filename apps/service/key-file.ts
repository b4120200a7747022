import { createPrivateKey, type KeyObject } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { signingKeyOf, type SigningKey } from '../core/http/message-signature.ts'
import { RequestError } from '../core/request-error.ts'
import { invalid, pathOf, textOf, type Environment } from './variables.ts'

// No message here repeats the variable's value, the file's text or a system error's message: each may hold a key.

/** An Ed25519 key takes 119 bytes. This leaves room to tell a large RSA key for what it is. */
const MOST_BYTES = 64 * 1024
const MAKE_ONE = 'Make an Ed25519 key with: treadlight keygen'

/** PEM, its body alone, PEM in base64, or a JWK. */
const PASTED_KEY = /-----BEGIN|^MC4CAQAw|^LS0tLS1|"kty"/

const WRONG_CONTENTS: [RegExp, string][] = [
  [/^\s*$/, `is empty. ${MAKE_ONE}`],
  [/ENCRYPTED/, 'holds an encrypted key. Remove its passphrase with: openssl pkey -in OLD.pem -out NEW.pem'],
  [/BEGIN OPENSSH/, `holds a key in OpenSSH's format, which is not read. ${MAKE_ONE}`],
  [/BEGIN [\w ]*PUBLIC KEY|^ssh-/, 'holds a public key. Give the file with the private key.'],
  [/BEGIN CERTIFICATE/, `holds a certificate, not a private key. ${MAKE_ONE}`],
  [/"kty"/, `holds a JWK, and only PEM is read. ${MAKE_ONE}`],
]

function whyUnreadable(error: unknown): string {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException
  if (code === 'EACCES') return "cannot be read: permission is denied. Let the service's user read it."
  if (code !== 'ENOENT') return `cannot be read (${code}).`
  return `does not exist. A relative path starts at ${process.cwd()}. ${MAKE_ONE}`
}

function fault(name: string, what: string): RequestError {
  return invalid(`The file in ${name} ${what}`)
}

function readSmallFile(name: string, path: string): string {
  try {
    // Checked first, since reading a pipe or a device may never end.
    const stats = statSync(path)
    if (!stats.isFile())
      throw fault(name, `is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}. Give the key's file.`)
    if (stats.size > MOST_BYTES) throw fault(name, `is too large to be a key. ${MAKE_ONE}`)
    return readFileSync(path, 'utf8')
  } catch (error) {
    throw error instanceof RequestError ? error : fault(name, whyUnreadable(error))
  }
}

function parsedKey(name: string, text: string): KeyObject {
  try {
    return createPrivateKey(text)
  } catch {
    const known = WRONG_CONTENTS.find(([pattern]) => pattern.test(text))
    throw fault(name, known?.[1] ?? `holds no private key in PEM, or a damaged one. ${MAKE_ONE}`)
  }
}

/** The Ed25519 key in the file that a variable names; undefined if the variable is unset. */
export function signingKeyIn(env: Environment, name: string): SigningKey | undefined {
  const given = textOf(env, name)
  if (given === undefined) return undefined
  if (PASTED_KEY.test(given))
    throw invalid(`${name} holds a key itself. Save the key in a file, and give the file's path.`)
  const key = parsedKey(name, readSmallFile(name, pathOf(given)))
  if (key.asymmetricKeyType === 'ed25519') return signingKeyOf(key)
  throw fault(name, `holds a key of the type ${key.asymmetricKeyType?.toUpperCase()}. ${MAKE_ONE}`)
}

/** Call it once the key has been read. Windows has no such modes. */
export function keyFileWarnings(env: Environment, name: string): string[] {
  const given = textOf(env, name)
  if (given === undefined || process.platform === 'win32') return []
  const isOpenToAll = (statSync(pathOf(given)).mode & 0o004) !== 0
  return isOpenToAll ? [`Every user of this machine can read the file in ${name}. Run chmod 600 on it.`] : []
}
