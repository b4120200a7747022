/**
 * SQL for the last time that the record `r` was seen with its fields. Seeing it again writes nothing to its
 * own row, so this is the time of the latest page that has it so.
 */
export const LAST_SEEN = `greatest(r.last_seen_at, (
  SELECT max(seen.last_seen_at)
  FROM placements here JOIN series_pages seen USING (series_host_id, url_key)
  WHERE here.record_id = r.id AND here.digest = r.digest))`
