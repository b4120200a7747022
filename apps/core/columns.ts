/** Where several would split a table equally well, the first is taken. */
export const DELIMITERS = ['\t', ';', ',', '|']

/** A distinct name for each column. One with an empty or a repeated heading is named by its position. */
export function columnNames(headings: string[], width: number = headings.length): string[] {
  const names = new Set<string>()
  for (let index = 0; index < width; index++) {
    let name = headings[index]?.replaceAll(/\s+/g, ' ') || `column${index + 1}`
    while (names.has(name)) name += `_${index + 1}`
    names.add(name)
  }
  return [...names]
}
