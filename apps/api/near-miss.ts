const LONGEST_WORD = 60

/** Levenshtein distance, where swapping two neighbours counts as one edit. */
function editsBetween(from: string, to: string): number {
  const rows = [Array.from({ length: to.length + 1 }, (_, column) => column)]
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Infinity
  for (let row = 1; row <= from.length; row++) {
    const costs = [row]
    rows.push(costs)
    for (let column = 1; column <= to.length; column++) {
      const isSwap = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1]
      const replaced = at(row - 1, column - 1) + Number(from[row - 1] !== to[column - 1])
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : Infinity
      costs.push(Math.min(at(row - 1, column) + 1, at(row, column - 1) + 1, replaced, swapped))
    }
  }
  return at(from.length, to.length)
}

function folded(word: string): string {
  return word.toLowerCase().replaceAll(/[-_ ]/g, '')
}

/** The known word that `typed` was probably meant to be: misspelt, in another case, or cut short. */
export function nearMiss(typed: string, known: readonly string[]): string | undefined {
  if (typed.length > LONGEST_WORD) return undefined
  const word = folded(typed)
  const [closest] = known
    .map((candidate) => ({ candidate, edits: editsBetween(word, folded(candidate)) }))
    .toSorted((a, b) => a.edits - b.edits)
  if (closest && closest.edits <= (word.length > 5 ? 2 : 1)) return closest.candidate
  return word.length > 3 ? known.find((candidate) => folded(candidate).startsWith(word)) : undefined
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const meant = nearMiss(typed, known)
  return meant === undefined ? '' : ` Did you mean "${meant}"?`
}
