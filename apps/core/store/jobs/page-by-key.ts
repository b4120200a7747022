/**
 * SQL for whether a row of `pages` is the job's page with this key. The subquery hides the job's id from the planner.
 * It would take a job that is newer than the statistics to have no pages, and read through them all for each key.
 */
export function isPageByKey(jobId: string, key: string): string {
  return `pages.job_id = (SELECT ${jobId}::uuid) AND pages.url_key = ${key}`
}
