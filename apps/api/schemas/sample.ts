import { Type } from 'typebox'
import { CLOSED, count, named, nullable, text, time } from './common.ts'
import { JobRequest } from './job-request.ts'

const { headers, personalData, redactSelectors, render, overrides } = JobRequest.properties

export const SampleRequest = named(
  'SampleRequest',
  Type.Object(
    { url: text('A URL of the job.'), headers, personalData, redactSelectors, render, overrides },
    { ...CLOSED, description: "A URL, and those of a job's options that shape what is stored of a page." },
  ),
)

export const Sample = named(
  'Sample',
  Type.Object(
    {
      url: text('The URL as a job would ask for it.'),
      snapshot: nullable(
        Type.Object({
          id: text('To send as `snapshotId`.'),
          url: text('Where the fetch ended, after redirects.'),
          lastSeenAt: time('When it was last fetched.'),
        }),
        'Null if the URL has none that was made with these options.',
      ),
      override: Type.Optional(count('The index in `overrides` of the entry that holds for the page.')),
    },
    { description: "The stored page on which a job's rules can be tried." },
  ),
)
