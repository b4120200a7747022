import { diffArrays } from 'diff'
import { counted } from '../words/numbers.ts'
import { visibleLines } from './visible-lines.ts'

export type View = 'text' | 'source'

export interface Line {
  kind: 'same' | 'added' | 'removed' | 'gap'
  text: string
}

const CONTEXT_LINES = 3
const TIME_LIMIT_MS = 1500

function jsonLines(source: string): string[] | null {
  try {
    return JSON.stringify(JSON.parse(source), null, 2).split('\n')
  } catch {
    return null
  }
}

/** Minified markup is one long line, so source is also broken between tags. */
export function linesOf(source: string, view: View): string[] {
  if (view === 'source') return source.split(/\r?\n|(?<=>)(?=<)/).filter((line) => line.trim())
  if (/^\s*</.test(source)) return visibleLines(source)
  return jsonLines(source) ?? source.split(/\r?\n/)
}

function linesAs(kind: Line['kind'], texts: string[]): Line[] {
  return texts.map((text) => ({ kind, text }))
}

/** The changed lines with a few around them: none if nothing differs, and null if finding out takes too long. */
export function compareLines(before: string[], after: string[]): Line[] | null {
  const parts = diffArrays(before, after, { timeout: TIME_LIMIT_MS })
  if (!parts) return null
  if (parts.every(({ added, removed }) => !added && !removed)) return []
  return parts.flatMap(({ added, removed, value }, index): Line[] => {
    if (added || removed) return linesAs(added ? 'added' : 'removed', value)
    const head = index === 0 ? 0 : CONTEXT_LINES
    const tail = index === parts.length - 1 ? 0 : CONTEXT_LINES
    const hidden = value.length - head - tail
    if (hidden < 2) return linesAs('same', value)
    const gap: Line = { kind: 'gap', text: counted(hidden, 'unchanged line') }
    return [...linesAs('same', value.slice(0, head)), gap, ...linesAs('same', value.slice(head + hidden))]
  })
}
