import { Type } from 'typebox'
import { PERSONAL_DATA_POLICIES } from '../../core/jobs/spec.ts'
import { EXTRACT_LIMITS } from '../../core/reading/extract/check.ts'
import {
  FIELD_ORIGINS,
  FIELD_TYPES,
  KEY_SCOPES,
  PRESETS,
  PRODUCT_EXTRAS,
  type FieldRule as Rule,
  type FieldValue as Value,
} from '../../core/reading/extract/rules.ts'
import { CLOSED, Reason, amount, flag, mapOf, named, oneOf, optionalText, text } from './common.ts'

export const Selector = Type.String({ maxLength: 2000 })
export const Pattern = Type.String({ minLength: 1, maxLength: 2000 })

export const FieldRule = named(
  'FieldRule',
  Type.Object(
    {
      css: optionalText(2000, "A CSS selector. Gives the first match's text as a reader sees it."),
      attr: Type.Optional(
        Type.String({
          maxLength: 200,
          description:
            'With `css`: the attribute to read instead of the text. In an `or`, empty goes back to the text.',
        }),
      ),
      schema: optionalText(500, 'A schema.org type and path, such as `Product.offers.price`.'),
      meta: optionalText(200, 'The name or property of a `<meta>` element.'),
      json: optionalText(
        500,
        'A dotted path into a JSON response, or a column of a CSV. With `css`: a path into the JSON in the match.',
      ),
      pattern: optionalText(
        EXTRACT_LIMITS.patternLength,
        "A regular expression. Gives its first group, or else the whole match, from the page's text or from the value of the rule's other source.",
      ),
      input: optionalText(500, 'An input of the start entry that led to the page, or a key of its `meta`.'),
      from: Type.Optional(
        oneOf(
          FIELD_ORIGINS,
          'With `each`: read the whole page, or the JSON object or element that holds the match.',
        ),
      ),
      or: Type.Optional(
        Type.Union([Selector, Type.Unsafe<Rule>({ $ref: 'FieldRule' })], {
          description: "A source to try when this one gives nothing. It shares the rule's other keys.",
        }),
      ),
      type: Type.Optional(oneOf(FIELD_TYPES, 'How the value is read. Default: `text`.')),
      all: Type.Optional(flag('Give every match, as a list.')),
      min: Type.Optional(amount("A lower value is kept, and counted in the job's health.")),
      max: Type.Optional(amount("A higher value is kept, and counted in the job's health.")),
    },
    { ...CLOSED, description: 'Where a field is found, and how it is read.' },
  ),
)

function fieldRules(description: string): Type.TOptional<Type.TUnsafe<Record<string, string | Rule>>> {
  return Type.Optional(
    mapOf(Type.Union([Selector, FieldRule]), { maxProperties: EXTRACT_LIMITS.fields, description }),
  )
}

export const FollowRule = named(
  'FollowRule',
  Type.Object(
    {
      css: optionalText(
        2000,
        'A CSS selector for links, or for what holds them. In XML, a match with no link attribute gives its text.',
      ),
      json: optionalText(500, 'A dotted path to URLs in a JSON response, or a column of a CSV.'),
      attr: optionalText(200, 'The attribute that holds the URL. Default: `href`.'),
      each: optionalText(
        2000,
        'Read the link and `carry` inside each match of this selector, or each item at this JSON path.',
      ),
      carry: fieldRules(
        "Fields to read beside the link. They join the linked page's records where it has no value of its own.",
      ),
    },
    { ...CLOSED, description: 'Where links are found, and the fields that go with them.' },
  ),
)

export const ExtractRules = named(
  'ExtractRules',
  Type.Object(
    {
      fields: fieldRules('A CSS selector or a rule for each field. A field that is not found is null.'),
      preset: Type.Optional(oneOf(PRESETS, 'A ready set of fields, which `fields` adds to.')),
      variants: Type.Optional(
        flag('With the preset `product`: a record for each variant, with its label in the field `variant`.'),
      ),
      extras: Type.Optional(
        Type.Array(oneOf(PRODUCT_EXTRAS, 'A further field.'), {
          maxItems: 20,
          description: 'With the preset `product`: further fields to read.',
        }),
      ),
      omit: Type.Optional(
        Type.Array(Selector, {
          maxItems: EXTRACT_LIMITS.omitSelectors,
          description: 'CSS selectors. Fields are read as if what they match were not on the page.',
        }),
      ),
      each: optionalText(2000, 'One record for each match of this selector, or each item at this JSON path.'),
      key: optionalText(200, 'The field that identifies a record from one run to the next.'),
      keyScope: Type.Optional(
        oneOf(KEY_SCOPES, 'Where a key is unique: on the whole host, or only on its page. Default: `host`.'),
      ),
      include: Type.Optional(
        Type.Array(Pattern, {
          maxItems: EXTRACT_LIMITS.includePatterns,
          description: 'Read only pages whose path matches a pattern.',
        }),
      ),
      locale: optionalText(50, 'How to read ambiguous numbers and dates, such as `es-ES`.'),
    },
    { ...CLOSED, description: 'The fields to read from each page. Nothing else is kept as data.' },
  ),
)

export const FieldValue = named(
  'FieldValue',
  Type.Unsafe<Value>(
    Type.Union(
      [
        Type.String(),
        Type.Number(),
        Type.Boolean(),
        Type.Null(),
        Type.Array(Type.Union([Type.String(), Type.Number(), Type.Boolean()])),
      ],
      {
        description:
          'Text, a number, true or false, null where nothing was found, or a list for a rule with `all`.',
      },
    ),
  ),
)

export const FieldRecord = named(
  'FieldRecord',
  mapOf(FieldValue, { description: 'One record: a value for each field, in the order of the rules.' }),
)

export const ExtractRequest = named(
  'ExtractRequest',
  Type.Object(
    {
      html: Type.Optional(
        text('The text of the page: HTML or XML, JSON or CSV for `json` rules, or plain text for `pattern`.'),
      ),
      snapshotId: optionalText(
        100,
        'A stored snapshot to read in place of `html`, with its URL and headers.',
      ),
      url: optionalText(16_000, "With `html`: the page's URL, for relative links."),
      extract: ExtractRules,
      inputs: Type.Optional(
        mapOf(Type.Unknown(), { description: 'A value for each name that the source `input` reads.' }),
      ),
      personalData: Type.Optional(
        oneOf(
          PERSONAL_DATA_POLICIES,
          'As in a job, for `html` and for the text of a stored PDF. Default: `redact`.',
        ),
      ),
      redactSelectors: Type.Optional(
        Type.Array(Selector, {
          maxItems: 100,
          description: 'With `html`: CSS selectors of elements to empty first.',
        }),
      ),
    },
    { ...CLOSED, description: 'A page, and rules to try on it.' },
  ),
)

export const Extraction = named(
  'Extraction',
  Type.Object(
    {
      records: Type.Array(FieldRecord, { description: 'What a job would keep of the page.' }),
      warnings: Type.Array(Reason, { description: 'What was read, but is not whole or not sure.' }),
    },
    { description: 'What rules found on a page.' },
  ),
)
