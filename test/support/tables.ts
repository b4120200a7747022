import { loadBody } from '../../apps/core/store/bodies/bodies.ts'

/** The tables in which any row has the text: in any column, as bytes, or in a body once it is unpacked. */
export async function tablesHolding(database, text: string) {
  const { rows } = await database.query(
    `SELECT tablename FROM pg_tables WHERE schemaname = current_schema ORDER BY 1`,
  )
  const found = new Set<string>()
  for (const { hash } of (await database.query('SELECT hash FROM bodies')).rows)
    if ((await loadBody(database, hash))?.includes(text)) found.add('bodies')
  for (const { tablename } of rows) {
    const query = `SELECT FROM ${tablename} t WHERE strpos(t::text, $1) > 0 OR strpos(t::text, $2) > 0`
    if ((await database.query(query, [text, Buffer.from(text).toString('hex')])).rows.length > 0)
      found.add(tablename)
  }
  return [...found]
}
