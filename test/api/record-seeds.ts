import { keyOf } from '../../apps/core/keys.ts'
import type { FieldRecord } from '../../apps/core/reading/extract/rules.ts'
import { seriesKey, type RecordState } from '../../apps/core/records/record.ts'

export interface Version {
  day: number
  fields: FieldRecord
  state?: RecordState
}

export function day(number: number) {
  return new Date(Date.UTC(2026, 0, number, 12))
}

function kindOf(version: Version, last: Version | undefined) {
  if (!last) return 'new'
  if (version.state === 'unwatched') return null
  if (version.state === 'gone') return 'gone'
  return last.state === 'gone' ? 'back' : 'changed'
}

let seriesMade = 0

/** A series that is written by SQL, as a worker would write it. */
export async function seededSeries(api, fields: string[], name = `series ${++seriesMade}`) {
  await api.insert('series', { name, fields })
  const latest = new Map<string, Version>()

  /** Adds versions to the record with this key, and gives its id. */
  async function write(key: string, versions: Version[], host = 'a.example') {
    const [id, hostId] = [keyOf(name, host, key), keyOf(name, host)]
    const url = `https://${host}/`
    await api.query(
      `insert into series_hosts (id, series, host, headers) values ($1, $2, $3, '{}') on conflict do nothing`,
      [hostId, name, host],
    )
    for (const version of versions) {
      const { fields, state = 'present' } = version
      const [at, last] = [day(version.day), latest.get(id)]
      const diff = Object.entries(last ? fields : {})
        .map(([field, after]) => ({ field, before: last?.fields[field] ?? null, after }))
        .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
      await api.query(
        `insert into records (id, series_key, series_host_id, key, url_key, digest, fields, state,
           first_seen_at, last_seen_at, changed_at)
         values ($1, $2, $3, $4, $1, $1, $5, $6, $7, $7, $7)
         on conflict (id) do update set fields = $5, state = $6, last_seen_at = $7, changed_at = $7,
           is_indexed = false`,
        [id, seriesKey(name), hostId, JSON.stringify(key), JSON.stringify(fields), state, at],
      )
      await api.insert('record_versions', {
        record_id: id,
        series_key: seriesKey(name),
        series_host_id: hostId,
        at,
        previous_seen_at: last ? day(last.day) : null,
        state,
        kind: kindOf(version, last),
        page_url: url,
        fields,
        diff,
      })
      latest.set(id, version)
    }
    return id
  }

  /** One record for each value of a field, first seen in this order, with its index as its key. */
  async function writeValues(field: string, values: FieldRecord[string][]) {
    for (const [index, value] of values.entries()) {
      await write(String(index), [{ day: index + 1, fields: { [field]: value } }])
    }
  }

  return { name, path: `/series/${encodeURIComponent(name)}`, write, writeValues }
}
