import { RequestError } from '../request-error.ts'
import type { Renderer } from './check-site-options.ts'
import { checkedUrl, refuse } from './checks.ts'
import { jobInputOf, type JobRequest } from './job-input.ts'
import { findsPages } from './scope.ts'
import { oneOffSeries, type JobInput, type StartUrl } from './spec.ts'

export type ScrapeRequest = Omit<JobRequest, 'urls'> & Omit<StartUrl, 'inputs'>

/** A job's errors name the fields of its first entry, which a scrape has at its top. */
function oneEntryInputOf(request: JobRequest, renderer: Renderer): JobInput {
  try {
    return jobInputOf(request, renderer)
  } catch (error) {
    if (error instanceof RequestError)
      error.message = error.message.replaceAll('urls[0].', '').replace('urls[0]', 'The request')
    throw error
  }
}

export function scrapeInputOf(request: ScrapeRequest, renderer: Renderer): JobInput {
  const { url, meta, json, form, steps, extract = { preset: 'article' }, ...options } = request
  checkedUrl('url', url)
  const input = oneEntryInputOf({ ...options, extract, urls: [{ url, meta, json, form, steps }] }, renderer)
  if (findsPages(input.spec))
    refuse('A scrape reads one page. For follow, paginate or sitemaps, start a job with POST /jobs')
  if (options.series?.trim() || input.name) return input
  // In the series of a watch with the same URL and rules, it would take a change that the watch has yet to announce.
  return { ...input, series: oneOffSeries(input.series) }
}
