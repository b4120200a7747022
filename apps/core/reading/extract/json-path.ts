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

function stepInto(value: unknown, step: string): unknown[] {
  if (typeof value !== 'object' || value === null) return []
  if (step === '*') return Object.values(value)
  if (!Array.isArray(value))
    return Object.hasOwn(value, step) ? [(value as Record<string, unknown>)[step]] : []
  if (/^-?\d+$/.test(step)) return [value.at(Number(step))]
  return flattened(value).flatMap((entry) => stepInto(entry, step))
}

/** The value at a path. Lists on the way are entered unless a number picks from them; a list at the end is kept. */
export function jsonValues(root: unknown, path: string): unknown[] {
  const steps = jsonSteps(path)
  if (!steps) return []
  let values = [root]
  for (const step of steps) values = values.flatMap((value) => stepInto(value, step))
  return values
}
