/** An error's cause in one line, for a message to the operator. */
export function reasonOf(error: unknown): string {
  // Node reports a name with several addresses in this way, with no message of its own.
  if (error instanceof AggregateError) return error.errors.map(reasonOf).join(', ')
  const text = error instanceof Error ? error.message : JSON.stringify(error)
  return text.replaceAll(/\s+/g, ' ').trim()
}
