import type { Chunks } from './destination.ts'

/** Writes what a terminal would obey as `\u001b`. JSON means the same afterwards, and lines and tabs stay. */
export function withControlsEscaped(text: string): string {
  return text.replaceAll(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Carriage returns are dropped: CSV ends its lines with them, and one alone would overwrite the line. */
export async function* forTerminal(chunks: Chunks): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  for await (const chunk of chunks) {
    const text = typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true })
    yield withControlsEscaped(text.replaceAll('\r', ''))
  }
}
