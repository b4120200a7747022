import { TreadlightError } from '../../client/index.ts'
import { LABELS as RULE_LABELS } from '../rules/rule-words.ts'
import { inFormWords, type Label, type Labels } from '../words/errors.ts'
import type { FormDraft } from './form-draft.ts'
import { ALERTS, RULES } from './job-request.ts'
import { OTHERS } from './other-options.ts'
import { pastedUrls } from './pasted-urls.ts'
import { inputLabel } from './sources/input-draft.ts'
import { FOLLOW, linkLabel } from './sources/links-draft.ts'
import { PAGING_LABELS } from './sources/paging-draft.ts'
import { SCRIPTS_LABELS } from './sources/scripts-draft.ts'
import { formLabel } from './sources/search-draft.ts'

const nth = (noun: string, index: string): string => `${noun} ${Number(index) + 1}`

const inside = (prefix: string, labels: Labels): Labels =>
  Object.fromEntries(Object.entries(labels).map(([key, label]) => [`${prefix}.${key}`, label]))

/** The same controls in each row of a list, where `partOf` names the row's part of the form. */
function inEach(list: string, labels: Labels, partOf: (index: string) => string): Labels {
  const entries = Object.entries(labels).map(([key, entry]) => [
    `${list}[*].${key}`,
    (index: string, ...matched: string[]): Label => {
      const label = typeof entry === 'function' ? entry(...matched) : entry
      return { ...(typeof label === 'string' ? { label } : label), part: partOf(index) }
    },
  ])
  return Object.fromEntries(entries)
}

const SITE_LABELS: Labels = {
  paginate: 'The next page',
  ...inside('paginate', { ...PAGING_LABELS, totalHeader: PAGING_LABELS.total }),
  follow: FOLLOW,
  'follow[*]': (index) => linkLabel(Number(index)),
  ...inside('render', SCRIPTS_LABELS),
  render: SCRIPTS_LABELS.isOn,
  extract: { ...RULES, words: '“What to read”' },
  'extract.fields.*': (name) => ({ ...RULES, words: `The field “${name}”` }),
  ...inside(
    'extract',
    Object.fromEntries(Object.entries(RULE_LABELS).map(([key, label]) => [key, { ...RULES, label }])),
  ),
}

const SEARCH_LABELS: Labels = {
  url: 'Address',
  json: 'JSON to post',
  'form.*': (name) => ({ words: `The field “${name}”` }),
  'steps[*]': (index) => ({ words: nth('Form', index) }),
  'steps[*].form': (index) => formLabel(Number(index)),
  'steps[*].click': { words: '“Selector of the button”' },
  'steps[*].set.*': (_, name) => ({ words: `The field “${name}”` }),
  'inputs.*': (name) => ({ label: inputLabel(name), words: `{${name}}` }),
  'inputs.*.format': (name) => ({ label: inputLabel(name), words: '“Written as”' }),
  'inputs.*.step': (name) => ({ label: inputLabel(name), words: '“Step”' }),
  'inputs.*.stepDays': (name) => ({ label: inputLabel(name), words: '“Step”' }),
}

function labelsOf({ urls, others }: FormDraft): Labels {
  const listed = pastedUrls(urls).urls
  const searchAt = (index: string): string => nth('Search', String(Number(index) - listed.length))
  const inOthers = Array.from(others.matchAll(/"(\w+)"\s*:/g), ([, key = '']) => [
    key,
    { label: OTHERS, isVerbatim: true },
  ])
  return {
    ...Object.fromEntries(inOthers),
    ...SITE_LABELS,
    name: 'Name',
    urls: 'URLs',
    ...inEach('urls', SEARCH_LABELS, searchAt),
    ...Object.fromEntries(
      ['urls[*]', 'urls[*].url'].map((key) => [
        key,
        (index: string): Label => {
          const line = listed[Number(index)]?.line
          return line
            ? { label: 'URLs', words: `Line ${line}` }
            : { part: searchAt(index), label: key.endsWith('url') ? 'Address' : undefined }
        },
      ]),
    ),
    sitemaps: 'Sitemaps to read',
    include: 'Only paths like',
    exclude: 'But not',
    overrides: { words: '“Rules for one site”' },
    'overrides[*]': (index) => ({ part: nth('Site', index) }),
    ...inEach('overrides', { ...SITE_LABELS, host: 'Site', include: 'Only its paths like' }, (index) =>
      nth('Site', index),
    ),
    alerts: ALERTS,
    'alerts[*]': (index) => ({ ...ALERTS, words: nth('Alert', index) }),
    'alerts[*].channel': (index) => ({ ...ALERTS, words: `The channel of ${nth('alert', index)}` }),
    'alerts[*].when[*].field': (index) => ({ ...ALERTS, words: `The field of ${nth('alert', index)}` }),
    maxPages: 'Most pages',
    delayMs: { label: 'Pause between requests (seconds)', unit: ['seconds', 1000] },
    'webhook.url': 'Webhook URL',
    'webhook.secret': 'Webhook secret',
    cron: 'Cron expression',
    timezone: 'Time zone',
    everySeconds: { label: 'Hours between runs', unit: ['hours', 3600] },
    spreadSeconds: { label: 'Spread over (minutes)', unit: ['minutes', 60] },
  }
}

/** Advice that the API gives to programs, and what it is for someone at the form. */
const ADVICE: [RegExp, string][] = [
  [/^job\./, ''],
  [
    /give extract\.each, or a list of links in follow/,
    'fill in “One record for each”, or choose which links to follow',
  ],
  [/Store it with PUT .*/, 'Choose another, or set it up again.'],
  [/Add it to extract\.fields/, 'Add it under “What to read”'],
  [/but \w+ needs one number\. .*/, 'but its condition needs one number. Read the field as a number.'],
  [
    /no entry of urls has that in its inputs or its meta/,
    'no search has that input, and the URLs have no such column',
  ],
  [/must use Luxon's tokens:/, 'must use'],
]

export function inJobFormWords(error: Error, draft: FormDraft): Error {
  if (!(error instanceof TreadlightError) || error.status !== 400) return error
  const detail = ADVICE.reduce((text, [advice, words]) => text.replace(advice, words), error.detail)
  return inFormWords(new TreadlightError(400, detail), labelsOf(draft))
}
