import { createServer } from 'node:net'
import { createServer as createTlsServer } from 'node:tls'
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { decompress } from '../../../apps/core/http/content-coding.ts'
import { ResponseRepair } from '../../../apps/core/http/repair-response.ts'
import { listen, makeCertificate, rawSite, sender, textOf } from './sites.ts'
import {
  CHUNKED,
  ENDED_BY_CLOSING,
  inChunks,
  LENGTH,
  OK,
  packed,
  PAGE,
  SLOPPY_FRAMES,
  SLOPPY_PACKING,
  withLines,
} from './sloppy-answers.ts'

const fetchRaw = async (answer: string, thenClose = false) => sender()((await rawSite(answer, thenClose)).url)

describe('an answer that browsers accept', () => {
  test.each(Object.entries({ ...SLOPPY_FRAMES, ...SLOPPY_PACKING }))(
    'is read with %s, and its connection is not used again',
    async (_name, answer) => {
      const { url, sockets } = await rawSite(answer)
      const send = sender()
      expect([textOf(await send(url)), textOf(await send(url))]).toEqual([PAGE, PAGE])
      expect(sockets).toHaveLength(2)
    },
  )

  test.each(Object.entries(ENDED_BY_CLOSING))('is read to the close with %s', async (_name, answer) => {
    expect(textOf(await fetchRaw(answer, true))).toBe(PAGE)
  })

  test('may have end tags past its length, and anything after a whole web page or packed data', async () => {
    const page = '<html>Whole</html>\n'
    expect(textOf(await fetchRaw(`${OK}Content-Length: ${page.length}\r\n\r\n${page}Notice: x`))).toBe(page)
    expect(textOf(await fetchRaw(`${OK}Content-Length: 13\r\n\r\n${PAGE}`))).toBe(PAGE.slice(0, 13))
    expect(textOf(await fetchRaw(`${packed('gzip', gzipSync(PAGE))}Notice: x`))).toBe(PAGE)
  })

  test.each(['302 Found\r\nLocation: /a', '200 OK\r\nContent-Type: application/json'])(
    'may go on past its length where no cut would be stored unseen: %j',
    async (head) => {
      expect(textOf(await fetchRaw(`HTTP/1.1 ${head}\r\nContent-Length: 2\r\n\r\n{}Notice: x`))).toBe('{}')
    },
  )

  test('keeps the headers that a browser keeps', async () => {
    const outcome = await fetchRaw(
      'HTTP/1.1  429\nRetry-After : 7\nNote: a\x00b\n  c\nno colon\n lost\nSet-Cookie: a=\x01\nSet-Cookie: b=2\n' +
        'Location: /a\x01b\nContent-Length: 0\nContent-Length: 00\n\n',
    )
    expect(outcome).toMatchObject({ status: 429, setCookies: ['b=2'] })
    expect(outcome.headers).toEqual({
      'retry-after': '7',
      note: 'a b c',
      'set-cookie': 'b=2',
      location: '/a%01b',
      'content-length': '0',
    })
  })

  test.each([204, 304])('has no body with status %i, whatever follows', async (status) => {
    const outcome = await fetchRaw(`HTTP/1.1 ${status} X\r\n${CHUNKED}${LENGTH}\r\n0\r\n\r\n`)
    expect(outcome).toMatchObject({ kind: 'response', status, wireBytes: 0 })
  })
})

describe('a valid answer', () => {
  const answers = [withLines('Note:caf\xe9 '), inChunks(`00F\r\n${PAGE}\r\n0\r\n\r\n`)]

  test.each(answers)('passes without a copy, and its connection is used again: %j', async (answer) => {
    const bytes = Buffer.from(answer, 'latin1')
    expect(new ResponseRepair(false).add(bytes)).toBe(bytes)
    const { url, sockets } = await rawSite(answer)
    const send = sender()
    expect([textOf(await send(url)), textOf(await send(url))]).toEqual([PAGE, PAGE])
    expect(sockets).toHaveLength(1)
  })

  test('that is followed by stray bytes does not spoil the next one', async () => {
    const { url, sockets } = await rawSite(withLines('Keep-Alive: timeout=60'))
    const send = sender()
    await send(url)
    sockets[0]!.write(`${OK}Content-Length: 5\r\n\r\nstale`)
    await vi.waitFor(() => expect(sockets[0]!.destroyed).toBe(true), 10_000)
    expect(textOf(await send(url))).toBe(PAGE)
  })
})

describe('an answer that cannot be trusted', () => {
  test.each([
    [/different values for Content-Length/, 200, withLines('Content-Length: 4')],
    [/different values for Content-Length/, 200, `${OK}Content-Length: 4, 15\r\n\r\n${PAGE}`],
    [/goes on past its Content-Length/, 200, `${OK}Content-Length: 6\r\n\r\n${PAGE}`],
    [/goes on past its Content-Length/, 200, `${OK}${LENGTH}\r\n${PAGE}</div><!-- row --><p>20 EUR`],
    [/size of a chunk/, 200, inChunks(`${PAGE}\r\n`)],
    [/size of a chunk/, 200, inChunks(`${'f'.repeat(20)}\r\n`)],
    [/chunk does not end/, 200, inChunks(`4\r\n${PAGE}\r\n0\r\n\r\n`)],
    [/line between its chunks/, 200, inChunks(`4;${'x'.repeat(20_000)}`)],
    [/headers are too large/, 200, inChunks(`0\r\n${'Trailer: x\r\n'.repeat(30_000)}`)],
    [/headers are too large/, null, 'HTTP/1.1 100 Continue\r\n\r\n'.repeat(20_000)],
    [/headers are too large/, null, '\n'.repeat(300_000)],
    [/status line/, null, `junk!${withLines('Note: x')}`],
    [/three digits/, null, 'HTTP/1.1 2000 OK\r\n\r\n'],
    [/another protocol/, null, 'HTTP/1.1 101 Switching\r\n\r\n'],
  ])('fails with %s', async (message, status, answer) => {
    expect(await fetchRaw(answer)).toMatchObject({
      code: 'bad_response',
      status,
      message: expect.stringMatching(message),
    })
  })

  test.each([
    ['its head', `${OK}Location: /a`],
    ['a repeated length', withLines(LENGTH.trim()).slice(0, -1)],
    ['a length with a unit', `${OK}Content-Length: 99 bytes\r\n\r\n${PAGE}`],
    [
      'its chunks, though a length is met',
      `${OK}${LENGTH}${CHUNKED}Connection: close\r\n\r\nf\r\n${PAGE}\r\n`,
    ],
  ])('fails if it ends short of %s', async (_name, answer) => {
    expect(await fetchRaw(answer, true)).toMatchObject({
      code: 'network_error',
      message: expect.stringMatching(/closed before/),
    })
  })

  test('fails if the second member of its gzip is cut, and is read if only the trailer is', async () => {
    const body = Buffer.concat([gzipSync('one '), gzipSync(PAGE)])
    expect(textOf(await fetchRaw(packed('gzip', body.subarray(0, -8))))).toBe(`one ${PAGE}`)
    expect(await fetchRaw(packed('gzip', body.subarray(0, -12)))).toMatchObject({ code: 'bad_response' })
  })

  test('is still too large by what it unpacks to without a trailer', async () => {
    const half = gzipSync(Buffer.alloc(600_000)).fill(0, 4, 8)
    half.fill(7, half.length - 8)
    expect(await fetchRaw(packed('gzip', Buffer.concat([half, half])))).toMatchObject({ code: 'too_large' })
  })
})

describe.each(['http', 'https'])('over %s', (scheme) => {
  const certificate = makeCertificate('shop.example')

  async function fetchThen(ending: 'reset' | 'close', answer: string) {
    const serve = (socket: NodeJS.ReadWriteStream) =>
      socket.once('data', () =>
        ending === 'close' ? socket.end(answer) : socket.write(answer, () => sockets[0]!.resetAndDestroy()),
      )
    const server = scheme === 'http' ? createServer(serve) : createTlsServer(certificate, serve)
    const { port, sockets } = await listen(server)
    return sender({ ca: certificate.cert })(`${scheme}://shop.example:${port}/`)
  }

  test('a close ends a body that has no length, and a reset does not', async () => {
    expect(textOf(await fetchThen('close', `${OK}\r\n${PAGE}`))).toBe(PAGE)
    expect(await fetchThen('reset', `${OK}\r\n${PAGE}`)).toMatchObject({
      code: 'network_error',
      status: 200,
      message: expect.stringMatching(/was reset/),
    })
  })

  test('a reset after the announced end does no harm', async () => {
    expect(textOf(await fetchThen('reset', withLines('Connection: close')))).toBe(PAGE)
  })
})

describe('for any answer', () => {
  const seeded = { seed: 9112, numRuns: 1000 }

  function repair(answer: string, cuts: number[] = []) {
    const response = new ResponseRepair(false)
    const bytes = Buffer.from(answer, 'latin1')
    const starts = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).toSorted((a, b) => a - b)]
    const pieces = starts.map((start, index) => response.add(bytes.subarray(start, starts[index + 1])))
    const text = Buffer.concat([...pieces, response.end()]).toString('latin1')
    return {
      text,
      isComplete: response.isComplete,
      isRepaired: response.isRepaired,
      problem: response.problem,
    }
  }

  const noise = fc.constantFrom(
    '\r',
    '\n',
    '\r\n',
    ' ',
    '\t',
    ':',
    ';',
    ',',
    '0',
    'f',
    '\0',
    '\xff',
    LENGTH,
    CHUNKED,
  )
  const damaged = fc
    .tuple(
      fc.constantFrom(...Object.values({ ...SLOPPY_FRAMES, ...ENDED_BY_CLOSING })),
      fc.array(fc.tuple(fc.nat(150), noise), { maxLength: 3 }),
    )
    .map(([answer, edits]) =>
      edits.reduce((text, [at, more]) => text.slice(0, at) + more + text.slice(at), answer),
    )

  test('the result does not depend on how the bytes are split', () => {
    const property = fc.property(
      damaged,
      fc.array(fc.nat(), { maxLength: 40, size: 'max' }),
      (answer, cuts) => {
        const [split, whole] = [repair(answer, cuts), repair(answer)]
        // Bytes past the announced end are seen only if they come with the last ones before it.
        fc.pre(![split, whole].some(({ problem }) => problem?.includes('goes on past')))
        expect(split).toEqual(whole)
      },
    )
    fc.assert(property, seeded)
  })

  test('undici accepts whatever the repair calls complete', async () => {
    let answer = ''
    const { url } = await listen(
      createServer((socket) => socket.once('data', () => socket.end(answer, 'latin1'))),
    )
    const property = fc.asyncProperty(damaged, async (next) => {
      answer = next
      const outcome = await sender()(url)
      const wasReceived = outcome.kind === 'response' || outcome.message.includes('cannot be unpacked')
      expect(wasReceived).toBe(repair(answer).isComplete)
    })
    await fc.assert(property, { ...seeded, numRuns: 300 })
  })

  test('a beginning is complete only if it holds the whole body', () => {
    for (const answer of Object.values(SLOPPY_FRAMES)) {
      const whole = repair(answer).text
      for (let length = 0; length < answer.length; length++) {
        const part = repair(answer.slice(0, length))
        expect(part.isComplete ? part.text : whole).toBe(whole)
      }
    }
  })

  test('a beginning of packed data gives the whole body or fails', async () => {
    const packers = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync }
    const codings = fc.constantFrom('gzip', 'deflate', 'br')
    const property = fc.asyncProperty(
      fc.string({ minLength: 1, size: 'medium' }),
      codings,
      fc.nat(),
      async (body, coding, cut) => {
        const wire = packers[coding](body)
        const part = wire.subarray(0, 1 + (cut % wire.length))
        const result = await decompress(part, [coding], { maxBytes: 10_000 }, false).then(
          ({ bytes }) => Buffer.from(bytes).toString(),
          (error) => error.code,
        )
        expect([body, 'bad_response']).toContain(result)
      },
    )
    await fc.assert(property, { ...seeded, numRuns: 500 })
  })
})
