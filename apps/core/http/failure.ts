export type HttpFailureCode =
  'timeout' | 'network_error' | 'too_large' | 'bad_response' | 'private_address' | 'aborted'

/** Why no whole answer came, in a sentence for the user. */
export class HttpFailure extends Error {
  readonly code: HttpFailureCode

  constructor(code: HttpFailureCode, message: string) {
    super(message)
    this.code = code
  }
}

const SOCKET_TROUBLES: Record<string, string> = {
  ECONNREFUSED: 'was refused',
  ECONNRESET: 'was reset',
  EPIPE: 'was reset',
  ETIMEDOUT: 'got no answer',
  EHOSTUNREACH: 'found no route',
  ENETUNREACH: 'found no route',
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** An error's cause in a few words. OpenSSL's messages are long, but carry a short reason. */
export function detailOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  const detail = 'reason' in error && typeof error.reason === 'string' ? error.reason : error.message
  return detail.trim().slice(0, 200)
}

export function notHttp(host: string, problem: string): HttpFailure {
  return new HttpFailure('bad_response', `The answer from ${host} is not valid HTTP: ${problem}.`)
}

export function closedEarly(host: string): HttpFailure {
  return new HttpFailure('network_error', `The connection to ${host} closed before the answer was complete.`)
}

export function explain(error: unknown, host: string): HttpFailure {
  if (error instanceof HttpFailure) return error
  const code = codeOf(error)
  const isMalformed = error instanceof Error && error.name === 'HTTPParserError'
  if (isMalformed || /^bad (response|upgrade)$/.test(detailOf(error))) return notHttp(host, detailOf(error))
  if (code === 'UND_ERR_INVALID_ARG') {
    return new HttpFailure('network_error', `The request to ${host} cannot be sent: ${detailOf(error)}.`)
  }
  if (code === 'UND_ERR_SOCKET' || code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH') return closedEarly(host)
  const trouble = SOCKET_TROUBLES[code] ?? `failed: ${detailOf(error)}`
  return new HttpFailure('network_error', `The connection to ${host} ${trouble}.`)
}

export function stopped(): HttpFailure {
  return new HttpFailure('aborted', 'The request was stopped before it ended.')
}
