/** SQL for the ids of the jobs that the job `id` retries: its source, that job's source, and so on. */
export function earlierJobs(id: string): string {
  return `WITH RECURSIVE chain AS (
    SELECT source_job_id AS id FROM jobs WHERE id = ${id}
    UNION SELECT j.source_job_id FROM jobs j JOIN chain USING (id)
  ) SELECT id FROM chain WHERE id IS NOT NULL`
}

/** SQL for an array of the job's id and those of the jobs that it retries. */
export function withEarlierJobs(id: string): string {
  return `(${id}::uuid || ARRAY(${earlierJobs(id)}))`
}
