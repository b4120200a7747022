import { generateKeyPairSync } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { signingKeyOf } from '../../core/http/message-signature.ts'
import { DIRECTORY_PATH } from '../../core/http/web-bot-auth.ts'
import { pathOf } from '../../service/variables.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { causeOf } from '../files.ts'

export async function keygen(file: string): Promise<number> {
  if (file === '-') throw new UsageError('A private key is never printed. Give the name of a new file.')
  const path = pathOf(file)
  const { privateKey } = generateKeyPairSync('ed25519')
  try {
    await writeFile(path, privateKey.export({ type: 'pkcs8', format: 'pem' }), { flag: 'wx', mode: 0o600 })
  } catch (error) {
    throw new UsageError(
      (error as NodeJS.ErrnoException).code === 'EEXIST'
        ? `${path} exists already, and is left as it is. Give the name of a new file.`
        : `${path} cannot be written: ${causeOf(error)}.`,
    )
  }
  console.log(`Wrote a private key to ${path}. Keep it secret, and out of version control.
Its key id is ${signingKeyOf(privateKey).id}

To sign requests, set these for the API and for every worker, and restart them:
  TREADLIGHT_SIGNING_KEY_FILE=${path}
  TREADLIGHT_SIGNATURE_AGENT=https://YOUR-HOST
Then have https://YOUR-HOST${DIRECTORY_PATH} lead to that path of the API.
To replace a key that is in use, follow docs/signed-requests.md instead.`)
  return EXIT.completed
}
