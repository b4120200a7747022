import { Type } from 'typebox'
import { CLOSED, described, named, text } from './common.ts'
import { ExtractRules } from './extract.ts'
import { JobRequest } from './job-request.ts'
import { Page } from './results.ts'
import { StartUrl } from './start-url.ts'

const { inputs: _inputs, ...entry } = StartUrl.properties
const { urls: _urls, ...options } = JobRequest.properties

export const ScrapeRequest = named(
  'ScrapeRequest',
  Type.Object(
    {
      ...entry,
      ...options,
      url: text('The page. A missing scheme means https.'),
      extract: Type.Optional(described(ExtractRules, 'What to read. Default: the `article` preset.')),
    },
    {
      ...CLOSED,
      description: 'One page, with the options of a job. `follow`, `paginate` and `sitemaps` must be off.',
    },
  ),
)

export const ScrapedPage = named(
  'ScrapedPage',
  Type.Object(
    { jobId: text('The job that read it.'), ...Page.properties },
    { description: 'The page, whether it was fetched, was skipped or has failed: see `outcome`.' },
  ),
)
