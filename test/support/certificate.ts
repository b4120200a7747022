import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

/** A self-signed certificate for `localhost`, and its key, as files in `folder`. */
export function makeCertificate(folder: string, name: string) {
  const [cert, key] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)]
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost'
  const rest = ['-addext', 'subjectAltName=DNS:localhost', '-keyout', key, '-out', cert]
  execFileSync('openssl', [...request.split(' '), ...rest], { stdio: 'ignore' })
  return { cert, key }
}
