import type { Sql } from '../db/database.ts'
import { rowById } from './jobs.ts'

export interface RobotsVersion {
  id: string
  origin: string
  httpStatus: number | null
  verdict: string
  sha256: string | null
  firstSeenAt: Date
  lastSeenAt: Date
  text: string
}

const VERSIONS = `
  select id, origin, http_status as "httpStatus", verdict, sha256,
    first_seen_at as "firstSeenAt", last_seen_at as "lastSeenAt", text
  from site_files where kind = 'robots'`

export function getRobotsVersion(sql: Sql, id: string): Promise<RobotsVersion> {
  return rowById(sql, 'version of robots.txt', id, `${VERSIONS} and id = $1`)
}

export async function robotsVersions(sql: Sql, ids: string[]): Promise<RobotsVersion[]> {
  if (ids.length === 0) return []
  const { rows } = await sql.query<RobotsVersion>(`${VERSIONS} and id = any($1::uuid[]) order by id`, [ids])
  return rows
}
