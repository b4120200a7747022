import pg from 'pg'
import type { Logger } from 'pino'
import { refuse } from '../../request-error.ts'
import type { Sql } from './database.ts'

interface Schemas {
  first: string | null
  isClosed: boolean | null
  /** Those that have Treadlight's tables: the wanted one, then the search path's in order. */
  installed: string[]
}

/** Another program may use Prisma too, so its table of migrations alone proves nothing. */
const FIND_SCHEMAS = `
  SELECT current_schema() AS "first",
    (SELECT NOT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = $1::name) AS "isClosed",
    ARRAY(SELECT nspname::text
      FROM unnest($1::name || current_schemas(false)) WITH ORDINALITY AS path (nspname, place)
      JOIN pg_namespace n USING (nspname)
      WHERE 2 = (
        SELECT count(*) FROM pg_class c
        WHERE relnamespace = n.oid AND relname IN ('_prisma_migrations', 'job_hosts')
          AND has_table_privilege(c.oid, 'SELECT'))
      ORDER BY place) AS installed`

async function hasData(sql: Sql, schema: string): Promise<boolean> {
  const reads = ['jobs', 'hosts', 'schedules'].map(
    (table) => `SELECT FROM ${pg.escapeIdentifier(schema)}.${table}`,
  )
  return (await sql.query(`${reads.join(' UNION ALL ')} LIMIT 1`)).rows.length > 0
}

async function schemaInUse(
  sql: Sql,
  [one, other]: string[],
  wanted: string | undefined,
): Promise<string | undefined> {
  if (one === undefined || other === undefined || one !== wanted) return one
  // Prisma's command line may have made empty tables in the wanted schema.
  return !(await hasData(sql, one)) && (await hasData(sql, other)) ? other : one
}

/**
 * The schema for Treadlight's tables. Earlier releases ignored `wanted`, and a search path can gain a schema. So tables
 * that exist come first, and an installation never starts empty beside its data.
 */
export async function findSchema(sql: Sql, wanted: string | undefined, log: Logger): Promise<string> {
  const { rows } = await sql.query<Schemas>(FIND_SCHEMAS, [wanted])
  const { first, isClosed, installed = [] } = rows[0] ?? {}
  const inUse = await schemaInUse(sql, installed, wanted)
  if (inUse && wanted && inUse !== wanted) {
    log.warn(
      `DATABASE_URL names the schema ${wanted}, but Treadlight's tables are in ${inUse}. Those are used.`,
    )
  }
  if (inUse) return inUse
  if (isClosed)
    refuse(`The user in DATABASE_URL may not use the schema ${wanted}. Grant it USAGE and CREATE.`)
  return (
    wanted ??
    first ??
    refuse(
      'The user in DATABASE_URL has no schema on its search_path that it may use. ' +
        'Grant it USAGE and CREATE on one, or add ?schema=NAME.',
    )
  )
}
