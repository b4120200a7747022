import * as crypto from 'node:crypto'
import { createServer, type Socket } from 'node:net'

const [CHANGE_CIPHER, ALERT, HANDSHAKE, DATA] = [20, 21, 22, 23]
const TLS_1_2 = Buffer.from([3, 3])
const hex = (text: string) => Buffer.from(text, 'hex')
const join = (...parts: Buffer[]) => Buffer.concat(parts)
const number = (value: number, size: number) => hex(value.toString(16).padStart(size * 2, '0'))
const sized = (size: number, bytes: Buffer) => join(number(bytes.length, size), bytes)

/** RFC 5246 §5. */
function expand(secret: Buffer, label: string, seed: Buffer, length: number): Buffer {
  const mac = (bytes: Buffer) => crypto.createHmac('sha256', secret).update(bytes).digest()
  const start = join(Buffer.from(label), seed)
  let output = Buffer.alloc(0)
  for (let link = mac(start); output.length < length; link = mac(link))
    output = join(output, mac(join(link, start)))
  return output.subarray(0, length)
}

async function* recordsOf(socket: Socket): AsyncGenerator<{ type: number; body: Buffer }> {
  let bytes = Buffer.alloc(0)
  for await (const more of socket) {
    bytes = join(bytes, more)
    while (bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt16BE(3)) {
      const end = 5 + bytes.readUInt16BE(3)
      yield { type: bytes[0]!, body: bytes.subarray(5, end) }
      bytes = bytes.subarray(end)
    }
  }
}

/**
 * A TLS 1.2 server (ECDHE, RSA, AES-128-GCM) without the extension of RFC 5746, which OpenSSL always sends.
 * It answers "open". For the path /renegotiate it first asks for a new handshake, and notes the reply.
 */
export function legacyServer({ key, cert }: { key: string; cert: string }) {
  const repliesToRenegotiation: string[] = []

  async function serve(socket: Socket): Promise<void> {
    const records = recordsOf(socket)
    const next = async () => (await records.next()).value as { type: number; body: Buffer }
    const write = (type: number, body: Buffer) => socket.write(join(number(type, 1), TLS_1_2, sized(2, body)))
    const message = (type: number, ...parts: Buffer[]) => join(number(type, 1), sized(3, join(...parts)))

    const hello = (await next()).body
    const [theirRandom, ourRandom] = [hello.subarray(6, 38), crypto.randomBytes(32)]
    const exchange = crypto.createECDH('prime256v1')
    const share = join(hex('030017'), sized(1, exchange.generateKeys()))
    const signature = crypto.sign('sha256', join(theirRandom, ourRandom, share), key)
    const greeting = join(
      message(2, TLS_1_2, ourRandom, hex('00c02f00')),
      message(11, sized(3, sized(3, new crypto.X509Certificate(cert).raw))),
      message(12, share, hex('0401'), sized(2, signature)),
      message(14),
    )
    write(HANDSHAKE, greeting)

    const theirShare = (await next()).body
    const secret = exchange.computeSecret(theirShare.subarray(5))
    const master = expand(secret, 'master secret', join(theirRandom, ourRandom), 48)
    const keys = expand(master, 'key expansion', join(ourRandom, theirRandom), 40)
    const open = (body: Buffer) =>
      crypto
        .createDecipheriv(
          'aes-128-gcm',
          keys.subarray(0, 16),
          join(keys.subarray(32, 36), body.subarray(0, 8)),
        )
        .update(body.subarray(8, -16))
    let sent = 0
    function writeSealed(type: number, plain: Buffer): void {
      const nonce = number(sent++, 8)
      const cipher = crypto.createCipheriv(
        'aes-128-gcm',
        keys.subarray(16, 32),
        join(keys.subarray(36), nonce),
      )
      cipher.setAAD(join(nonce, number(type, 1), TLS_1_2, number(plain.length, 2)))
      write(type, join(nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()))
    }

    await next() // Their change of cipher.
    const transcript = join(hello, greeting, theirShare, open((await next()).body))
    const digest = crypto.createHash('sha256').update(transcript).digest()
    write(CHANGE_CIPHER, hex('01'))
    writeSealed(HANDSHAKE, message(20, expand(master, 'server finished', digest, 12)))

    if (open((await next()).body).includes('GET /renegotiate')) {
      writeSealed(HANDSHAKE, message(0))
      repliesToRenegotiation.push((await next()).type === ALERT ? 'alert' : 'handshake')
    }
    writeSealed(DATA, Buffer.from('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 4\r\n\r\nopen'))
    socket.end()
  }

  const server = createServer((socket) => void serve(socket).catch(() => socket.destroy()))
  return { server, repliesToRenegotiation }
}
