import { Type } from 'typebox'
import { CLOSED, Reason, amount, count, flag, named, nullable, text } from './common.ts'
import { Purpose } from './job-request.ts'
import { RedactionCounts } from './report.ts'
import { RobotsLine } from './robots.ts'

function texts(description: string): Type.TArray<Type.TString> {
  return Type.Array(Type.String(), { description })
}

export const PreflightRequest = named(
  'PreflightRequest',
  Type.Object({ url: text('A typical page of the site.') }, { ...CLOSED, description: 'A URL to look at.' }),
)

export const Preflight = named(
  'Preflight',
  Type.Object(
    {
      url: text('The URL, normalised.'),
      finalUrl: nullable(text('Where redirects led. Null if no page was asked for.')),
      httpStatus: nullable(count('The status of the page.')),
      obstacle: nullable(
        Reason,
        'Why a job would not get this page, such as a closed path, a login or a wall.',
      ),
      robots: nullable(
        Type.Object({
          httpStatus: nullable(count('The status of robots.txt.')),
          allowed: flag('Whether it allows the URL.'),
          rule: nullable(RobotsLine, 'The line that decided.'),
          crawlDelayMs: nullable(amount('Its Crawl-delay for us.')),
        }),
        'What robots.txt says. Null where it could not be read.',
      ),
      pauseMs: amount('The pause that a job would keep on this host.'),
      secondsPer1000Pages: amount('How long 1,000 pages would take.'),
      sitemaps: texts('Sitemaps that the site advertises.'),
      feeds: texts('Feeds that the page links to.'),
      apis: texts('APIs that it links to, which may serve better than a crawl.'),
      termsUrl: nullable(text("A link to the site's terms.")),
      reservedRights: Type.Array(
        Type.Object({ purpose: Purpose, message: text('Where the site says so.') }),
        {
          description: 'The purposes that the site refuses for this URL.',
        },
      ),
      structuredData: texts('The schema.org types on the page.'),
      personalData: nullable(RedactionCounts, 'Personal data seen on the page.'),
      validators: nullable(
        Type.Object({ etag: flag('It sends `ETag`.'), lastModified: flag('It sends `Last-Modified`.') }),
        'With either, a recrawl of an unchanged page costs the site no body.',
      ),
      needsScripts: flag('The page looks empty without its scripts, so a job may need `render`.'),
    },
    { description: 'The result of checking one URL before a job.' },
  ),
)
