export type RefusalKind = 'invalid' | 'not_found' | 'conflict' | 'mismatch' | 'unavailable'

/** A call that cannot be carried out. The message is for the caller: it names the field and the mend. */
export class Refusal extends Error {
  readonly kind: RefusalKind

  constructor(kind: RefusalKind, message: string) {
    super(message)
    this.kind = kind
  }
}
