/** The service refused a call, or could not be reached. */
export class TreadlightError extends Error {
  override readonly name = 'TreadlightError'
  /** The HTTP status, or 0 when no answer came. */
  readonly status: number
  /** What is wrong and how to fix it. It is also the message. */
  readonly detail: string

  constructor(status: number, detail: string, options?: ErrorOptions) {
    super(detail, options)
    this.status = status
    this.detail = detail
  }
}

/** A proxy in front of the service may answer with anything, so the body need not be a problem. */
export async function errorOf(response: Response): Promise<TreadlightError> {
  const body: unknown = await response.json().catch(() => null)
  const detail = typeof body === 'object' && body !== null && 'detail' in body ? body.detail : null
  const fallback = `${response.url || 'The service'} answered with status ${response.status}.`
  return new TreadlightError(response.status, typeof detail === 'string' ? detail : fallback)
}
