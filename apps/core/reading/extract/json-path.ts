const STEP = /\[(?:"([^"]*)"|'([^']*)'|(-?\d+|\*|))\]|([^.[\]]+)/y

/** The steps of `data.items[0].price`; none for `$`, the value itself. Null if it is no path. */
export function jsonSteps(path: string): string[] | null {
  const text = path
    .trim()
    .replace(/^\$(?=$|[.[])/, '')
    .replace(/^\./, '')
  const steps: string[] = []
  let at = 0
  while (at < text.length) {
    STEP.lastIndex = steps.length > 0 && text[at] === '.' ? at + 1 : at
    const match = STEP.exec(text)
    if (!match) return null
    steps.push(match[1] ?? match[2] ?? match[4] ?? (match[3] || '*'))
    at = STEP.lastIndex
  }
  return steps
}

/** A column's name that is no path, such as "Permit No." or "Fee [EUR]". */
const COLUMN_NAME = /^(?!\$?\.)(?:[^.[\]]|\.(?!\.)|(?<= )\[[^[\]]*\])+$/

export function isJsonPath(path: string): boolean {
  return jsonSteps(path) !== null || COLUMN_NAME.test(path.trim())
}

/** The values with every list among them, however deep, replaced by its entries. */
export function flattened(values: unknown[]): unknown[] {
  const flat: unknown[] = []
  const stack = values.toReversed()
  while (stack.length > 0) {
    const value = stack.pop()
    if (!Array.isArray(value)) flat.push(value)
    else for (let index = value.length - 1; index >= 0; index--) stack.push(value[index])
  }
  return flat
}

export interface JsonMatch {
  value: unknown
  /** The object that has it, or its list or map, under a key. */
  parent?: object
}

function stepInto({ value, parent }: JsonMatch, step: string): JsonMatch[] {
  if (typeof value !== 'object' || value === null) return []
  const isList = Array.isArray(value)
  if (step === '*')
    return Object.values(value).map((entry) => ({
      value: entry,
      parent: isList ? parent : (parent ?? value),
    }))
  if (!isList)
    return Object.hasOwn(value, step)
      ? [{ value: (value as Record<string, unknown>)[step], parent: value }]
      : []
  if (/^-?\d+$/.test(step)) return [{ value: value.at(Number(step)), parent }]
  return flattened(value).flatMap((entry) => stepInto({ value: entry, parent }, step))
}

/**
 * What stands at a path. Lists on the way are entered unless a number picks from them; a list at the end is kept.
 * A key that equals the whole path comes first, since a column may be named "No. of units".
 */
export function jsonMatches(root: unknown, path: string): JsonMatch[] {
  let matches: JsonMatch[] = [{ value: root }]
  const named = /[.[\]]/.test(path) ? stepInto({ value: root }, path.trim()) : []
  const steps = named.length > 0 ? null : jsonSteps(path)
  if (!steps) return named
  for (const step of steps) matches = matches.flatMap((match) => stepInto(match, step))
  return matches
}

export function jsonValues(root: unknown, path: string): unknown[] {
  return jsonMatches(root, path).map(({ value }) => value)
}
