import { Type } from 'typebox'
import { CLOSED, named, optionalInteger, optionalText } from './common.ts'
import { ExtractRules, FieldRule, FollowRule, Pattern, Selector } from './extract.ts'

export const PATTERNS = 'Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.'

const Rendering = Type.Object(
  {
    waitFor: optionalText(2000, 'A CSS selector to wait for before the page is read.'),
    allowPost: Type.Optional(
      Type.Array(Pattern, {
        maxItems: 100,
        description: `Where a page's scripts may POST, on its own site. ${PATTERNS}`,
      }),
    ),
    scroll: optionalInteger(0, 100, 'How often to scroll to the end of the page, and wait for what loads.'),
  },
  CLOSED,
)

export const Paginate = Type.Union(
  [
    Type.Boolean(),
    named(
      'Paging',
      Type.Object(
        {
          link: optionalText(
            2000,
            'A CSS selector of the link, submit button or postback link to the next page.',
          ),
          json: optionalText(500, "The path of the next page's URL or, with `param`, of its cursor."),
          param: optionalText(
            200,
            'Where the cursor or a counter goes: a query parameter, a form field, or a path in a JSON body.',
          ),
          start: optionalInteger(
            0,
            1_000_000_000,
            "The counter's value on the first page. Default: the request's own, else 1.",
          ),
          step: Type.Optional(
            Type.Union(
              [
                Type.Integer({ minimum: 1, maximum: 1_000_000 }),
                Type.Unsafe<'records'>({ type: 'string', enum: ['records'] }),
              ],
              {
                description:
                  'What each page adds to the counter: a number, or its count of records. Default: 1.',
              },
            ),
          ),
          total: Type.Optional(
            Type.Union([Selector, FieldRule], {
              description:
                "The site's own count, on the first page. With fewer records, the job is `incomplete`.",
            }),
          ),
          totalHeader: optionalText(200, 'A response header that has that count.'),
        },
        {
          ...CLOSED,
          description: 'How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.',
        },
      ),
    ),
  ],
  {
    description:
      "Go through each start entry's further pages. True is `rel=next`, in a header or the markup.",
  },
)

/** The options with a default that an override may also have. */
export const siteOptions = {
  follow: Type.Union([Type.Boolean(), Type.Array(Type.Union([Selector, FollowRule]), { maxItems: 100 })], {
    description:
      'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.',
  }),
  redactSelectors: Type.Array(Selector, {
    maxItems: 100,
    description: 'CSS selectors of elements to empty before anything is stored.',
  }),
  render: Type.Union([Type.Boolean(), Rendering], {
    description: 'Run each page in Chromium, under the same rules. Default: false.',
  }),
}

export const Overrides = Type.Array(
  named(
    'Override',
    Type.Object(
      {
        host: optionalText(300, 'The host that it is for, with or without `www.`.'),
        include: Type.Optional(
          Type.Array(Pattern, { maxItems: 100, description: `The URLs that it is for. ${PATTERNS}` }),
        ),
        ...Type.Partial(Type.Object(siteOptions)).properties,
        extract: Type.Optional(ExtractRules),
        paginate: Type.Optional(Paginate),
      },
      {
        ...CLOSED,
        description: "Options that replace the job's. `extract` merges, and its `fields` by name.",
      },
    ),
  ),
  { maxItems: 500, description: 'Options for single sites. The first that fits a URL applies.' },
)
