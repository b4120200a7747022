/** A second column of one name becomes `name_2`. Readers would lose or refuse one of the two. */
export function withUniqueNames<Named extends { name: string }>(columns: Named[]): Named[] {
  const taken = new Set<string>()
  return columns.map((column) => {
    let { name } = column
    for (let count = 2; taken.has(name); count++) name = `${column.name}_${count}`
    taken.add(name)
    return { ...column, name }
  })
}
