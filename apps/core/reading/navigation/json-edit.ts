import { type JsonToken, jsonTokens } from '../redaction/json-tokens.ts'

/** A value in a JSON text, with its offsets. */
interface Span {
  kind: JsonToken['kind']
  start: number
  end: number
  /** By key, or by index in a list. */
  members: Map<string, Span>
}

function spansOf(text: string): Span | undefined {
  const top: Span = { kind: '[', start: 0, end: text.length, members: new Map() }
  const open = [top]
  let key: string | null = null
  for (const { kind, start, end } of jsonTokens(text)) {
    const parent = open.at(-1)!
    if (kind === ':' || kind === ',') continue
    if (kind === '}' || kind === ']') open.pop()!.end = end
    else if (parent.kind === '{' && key === null) key = JSON.parse(text.slice(start, end)) as string
    else {
      const span = { kind, start, end, members: new Map() }
      parent.members.set(key ?? String(parent.members.size), span)
      key = null
      if (kind === '{' || kind === '[') open.push(span)
    }
  }
  return top.members.get('0')
}

/** The deepest value on the path, and the steps that are missing from there. */
function descend(text: string, steps: string[]): { span: Span; missing: string[] } {
  let span = spansOf(text)!
  // A key may have dots in it.
  const missing = span.members.has(steps.join('.')) ? [steps.join('.')] : [...steps]
  while (missing[0] !== undefined) {
    const entersList = span.kind === '[' && !/^\d+$/.test(missing[0])
    const member = span.members.get(entersList ? '0' : missing[0])
    if (!member) break
    span = member
    if (!entersList) missing.shift()
  }
  return { span, missing }
}

/** The JSON text of the value at a path. */
export function jsonTextAt(text: string, steps: string[]): string | undefined {
  const { span, missing } = descend(text, steps)
  return missing.length === 0 ? text.slice(span.start, span.end) : undefined
}

function nested(steps: string[], value: string): string {
  return steps.reduceRight((inner, step) => `{${JSON.stringify(step)}:${inner}}`, value)
}

/** Edits the text, since parsing it and writing it again would round long numbers and reorder keys. */
export function withJsonTextAt(text: string, steps: string[], value: string): string {
  const { span, missing } = descend(text, steps)
  const [first] = missing
  if (first === undefined || (span.kind !== '{' && span.kind !== '[')) {
    return text.slice(0, span.start) + nested(missing, value) + text.slice(span.end)
  }
  const added =
    span.kind === '{'
      ? nested(missing, value).slice(1, -1)
      : nested(missing.slice(/^\d+$/.test(first) ? 1 : 0), value)
  return text.slice(0, span.end - 1) + (span.members.size > 0 ? ',' : '') + added + text.slice(span.end - 1)
}
