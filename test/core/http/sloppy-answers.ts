import { deflateSync, gzipSync } from 'node:zlib'

export const PAGE = '<h1>Teapot</h1>'
export const OK = 'HTTP/1.1 200 OK\r\n'
export const LENGTH = `Content-Length: ${PAGE.length}\r\n`
export const CHUNKED = 'Transfer-Encoding: chunked\r\n'
const CHUNKS = `4\r\n<h1>\r\nb\r\nTeapot</h1>\r\n0\r\n\r\n`

export const withLines = (lines: string) => `${OK}${lines}\r\n${LENGTH}\r\n${PAGE}`
export const inChunks = (chunks: string) => `${OK}${CHUNKED}\r\n${chunks}`
const withStart = (start: string) => `${start}\r\n${LENGTH}\r\n${PAGE}`
export const packed = (coding: string, body: Buffer) =>
  `${OK}Content-Encoding: ${coding}\r\nContent-Length: ${body.length}\r\n\r\n${body.toString('latin1')}`
const withWrongEnd = (body: Buffer, count: number) => Buffer.from(body).fill(7, body.length - count)

/** Answers that break the protocol, mark their own end, and in which Chromium finds PAGE. */
export const SLOPPY_FRAMES: Record<string, string> = {
  'a line with no colon': withLines("Policy: default-src 'self';\r\nimg-src 'self'"),
  'a folded line': withLines('Note: one\r\n\t two'),
  'a folded first line': withLines(' Note: one'),
  'a folded length': `${OK}Content-Length:\r\n ${PAGE.length}\r\n\r\n${PAGE}`,
  'odd names': withLines('\xe2\x80\x98Frame\xe2\x80\x99: DENY\r\nLast Modified: x\r\n: x\r\n(a): b'),
  'a space before the colon': `${OK}Content-Length : ${PAGE.length}\r\n\r\n${PAGE}`,
  'control characters': withLines('Note: a\x01b\x7f\r\nSet-Cookie: a=\x02'),
  'bare line feeds': withLines('Note: one').replaceAll('\r', ''),
  'a bare carriage return': withLines('Note: one\rOther: two'),
  'a line of carriage returns': withLines('Note: one\r\n\r'),
  'a second status line': withLines('HTTP/1.1 200 OK'),
  'a status line in lower case': withStart('http/1.1 200 ok'),
  'spaces in the status line': withStart('HTTP/1.1   200   OK'),
  'no space before the reason': withStart('HTTP/1.1 200OK'),
  'a control character in the reason': withStart('HTTP/1.1 200 O\x01K'),
  'no status': withStart('HTTP/1.1 OK'),
  'no version': withStart('HTTP 200 OK'),
  'an unknown version': withStart('HTTP/1.2 200 OK'),
  'a byte-order mark first': withStart('\xef\xbb\xbfHTTP/1.1 200 OK'),
  'empty lines first': withStart('\r\n\r\nHTTP/1.1 200 OK'),
  'an unasked 100': withStart('HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK'),
  'several 1xx': withStart(
    `HTTP/1.1 100\n\nHTTP/1.1 102 X\r\n${LENGTH}\r\nHTTP/1.1 103 X\r\n\r\nHTTP/1.1 200 OK`,
  ),
  'the same length twice': withLines(LENGTH.trim()),
  'the same length in a list': `${OK}Content-Length: ${PAGE.length}, ${PAGE.length}\r\n\r\n${PAGE}`,
  'lengths beside chunks': `${OK}Content-Length: 3\r\n${CHUNKED}Content-Length: 99\r\n\r\n${CHUNKS}`,
  'a length beside the identity coding': withLines('Transfer-Encoding: identity'),
  'chunked twice': `${OK}${CHUNKED}${CHUNKED}\r\n${CHUNKS}`,
  'chunked before another coding': `${OK}Transfer-Encoding: Chunked , identity\r\n\r\n${CHUNKS}`,
  'a gzip transfer coding that is not used': `${OK}Transfer-Encoding: gzip,chunked\r\n\r\n${CHUNKS}`,
  'HTTP/1.0 that only says it has chunks': withStart(`HTTP/1.0 200 OK\r\n${CHUNKED.trim()}`),
  'padded chunk sizes': inChunks(`000f   \r\n${PAGE}\r\n0 \r\n\r\n`),
  'bare line feeds between chunks': inChunks(CHUNKS.replaceAll('\r', '')),
  'odd chunk extensions': inChunks(`F ; a b="\x01\r\n${PAGE}\r\n0;\r\n\r\n`),
  'odd trailers': inChunks(`f\r\n${PAGE}\r\n0\r\nno colon\r\nContent-Length: 1\r\n\r\n`),
  'bytes after the length': `${OK}${LENGTH}\r\n${PAGE}\r\n<!-- 0.02 s -->`,
  'a second answer after the chunks': inChunks(`${CHUNKS}${OK}Content-Length: 1\r\n\r\nx`),
}

/** Whole deflate streams in a wrapper that is not valid. */
export const SLOPPY_PACKING: Record<string, string> = {
  'gzip without its trailer': packed('gzip', gzipSync(PAGE).subarray(0, -8)),
  'gzip with half a trailer': packed('gzip', gzipSync(PAGE).subarray(0, -4)),
  'gzip with a wrong trailer': packed('gzip', withWrongEnd(gzipSync(PAGE), 8)),
  'zlib without its checksum': packed('deflate', deflateSync(PAGE).subarray(0, -4)),
  'zlib with a wrong checksum': packed('deflate', withWrongEnd(deflateSync(PAGE), 4)),
}

/** Answers that hold PAGE and are whole once the server closes the connection. */
export const ENDED_BY_CLOSING: Record<string, string> = {
  'a length that is a word': `${OK}Content-Length: unknown\r\n\r\n${PAGE}`,
  'a negative length': `${OK}Content-Length: -1\r\n\r\n${PAGE}`,
  'an empty length': `${OK}Content-Length:\r\n\r\n${PAGE}`,
  'a length with a unit': `${OK}Content-Length: 3 bytes\r\n\r\n${PAGE}`,
  'a length beyond any number': `${OK}Content-Length: ${'9'.repeat(30)}\r\n\r\n${PAGE}`,
  'an unknown transfer coding': `${OK}Transfer-Encoding: 8bit\r\n\r\n${PAGE}`,
  'a gzip transfer coding': `${OK}Transfer-Encoding: gzip\r\n\r\n${gzipSync(PAGE).toString('latin1')}`,
  'chunks in HTTP/1.0': `HTTP/1.0 200 OK\r\n${CHUNKED}\r\n${CHUNKS}`,
  'no line after the last chunk': inChunks(CHUNKS.slice(0, -2)),
}
