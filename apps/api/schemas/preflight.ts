import { Type } from 'typebox'
import { CLOSED, Reason, amount, count, described, flag, named, nullable, oneOf, text } from './common.ts'
import { Purpose } from './job-request.ts'
import { RedactionCounts } from './report.ts'
import { RobotsLine } from './robots.ts'

function texts(description: string): Type.TArray<Type.TString> {
  return Type.Array(Type.String(), { description })
}

export const PreflightRequest = named(
  'PreflightRequest',
  Type.Object(
    {
      url: text('A typical page of the site.'),
      purpose: Type.Optional(described(Purpose, 'The use to check it for. Default: `analysis`.')),
    },
    { ...CLOSED, description: 'A URL to look at.' },
  ),
)

const FoundPager = named(
  'FoundPager',
  Type.Object(
    {
      paginate: Type.Union(
        [
          Type.Literal(true),
          Type.Object({
            link: Type.Optional(text('A selector for the next link or button, or for the whole pager.')),
            json: Type.Optional(text('The path of the next URL or cursor.')),
            param: Type.Optional(text('The parameter that takes the cursor.')),
            total: Type.Optional(
              Type.Object({ json: text("The path of the site's own count."), type: Type.Literal('number') }),
            ),
          }),
        ],
        { description: "The value for a job's `paginate`." },
      ),
      nextUrl: nullable(text('Where the next link leads. Null for a button, a postback or a cursor.')),
      isFollowed: flag('False where a job would not get the next page. `note` says why.'),
      note: nullable(text('What to check first, or why a job would not get the next page.')),
    },
    { description: 'How a page leads to its next page.' },
  ),
)

const SearchField = Type.Object({
  name: text("The key for a step's `set`."),
  type: text("An input's type, `select` or `textarea`."),
  label: text('The words beside it. Empty if it has none.'),
  options: Type.Array(Type.Object({ value: text('What is sent.'), label: text('What is shown.') }), {
    description:
      'The first 30 choices of a select, radio buttons or checkboxes. `set` takes a value or a label.',
  }),
  optionCount: count('How many choices it has in all.'),
})

const SearchForm = named(
  'SearchForm',
  Type.Object(
    {
      form: text("The selector for a step's `form`."),
      method: nullable(oneOf(['GET', 'POST'], 'How it is sent. Null if it cannot be.')),
      action: nullable(text('Where it is sent. Null if that is no http or https URL.')),
      fields: Type.Array(SearchField, { description: 'Its first 40 fields, without the hidden ones.' }),
      buttons: Type.Array(
        Type.Object({ click: text("The selector for a step's `click`."), label: text('The words on it.') }),
        { description: 'Its first 10 submit buttons and postback links.' },
      ),
      refusal: nullable(Reason, 'Why a job would not send it, such as a captcha.'),
    },
    { description: 'A form that a job can search with.' },
  ),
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
      pager: nullable(FoundPager, 'Null if no next page was found that a job could request.'),
      forms: Type.Array(SearchForm, {
        description: 'Up to five search forms, the one with the most fields first.',
      }),
    },
    { description: 'The result of checking one URL before a job.' },
  ),
)
