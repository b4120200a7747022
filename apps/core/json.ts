/** Undefined if the text is not JSON. */
export function parseStrictJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
