export type RequestErrorKind = 'invalid' | 'not_found' | 'conflict' | 'stale' | 'mismatch' | 'unavailable'

/** A call that cannot be carried out. The message is for the caller: it names the field and how to fix it. */
export class RequestError extends Error {
  readonly kind: RequestErrorKind

  constructor(kind: RequestErrorKind, message: string) {
    super(message)
    this.kind = kind
  }
}

export function refuse(message: string): never {
  throw new RequestError('invalid', message)
}
