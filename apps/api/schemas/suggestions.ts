import { Type } from 'typebox'
import { NO_SUGGESTION } from '../../core/jobs/repair-offer.ts'
import { EXTRACT_LIMITS } from '../../core/reading/extract/check.ts'
import { SUGGESTION_WARNINGS } from '../../core/reading/extract/suggest/suggested-rules.ts'
import { CLOSED, Reason, count, described, mapOf, named, optionalText, text } from './common.ts'
import { FieldRecord, FieldRule } from './extract.ts'

const scalars = [Type.String(), Type.Number(), Type.Boolean()] as const

export const SuggestRequest = named(
  'SuggestRequest',
  Type.Object(
    {
      html: Type.Optional(text('The text of the page: HTML, XML, JSON, CSV or plain text.')),
      snapshotId: optionalText(100, 'A stored snapshot to read in place of `html`.'),
      url: optionalText(16_000, "With `html`: the page's URL, for relative links."),
      examples: mapOf(Type.Union([...scalars, Type.Array(Type.Union([...scalars]))]), {
        description: `The value that each field has on this page, for up to ${EXTRACT_LIMITS.examples} fields.`,
      }),
      locale: optionalText(50, 'The `extract.locale` that the rules will be used with.'),
      each: optionalText(2000, 'The `extract.each` that `list` is to have. Default: it is looked for.'),
    },
    { ...CLOSED, description: 'A page, and values to find rules for.' },
  ),
)

const SuggestionWarning = Type.Object({
  field: text('The name of the example.'),
  code: text(`For programs: ${SUGGESTION_WARNINGS.join(', ')}.`),
  message: text('A plain sentence for people.'),
})

const Alternative = Type.Object({
  rule: described(FieldRule, 'It reads the same value.'),
  doubts: Type.Array(Type.String(), { description: 'Why it may not hold on other pages.' }),
})

const suggestedRules = {
  fields: mapOf(FieldRule, {
    description: 'A rule for each example that was found, to use as `extract.fields`.',
  }),
  values: described(FieldRecord, 'What those rules read where the examples stand.'),
  alternatives: mapOf(Type.Array(Alternative), {
    description: 'For each of those examples, up to three other rules that read it.',
  }),
  warnings: Type.Array(SuggestionWarning, {
    description: 'Each example that has no rule, and each rule that may not hold on other pages.',
  }),
}

const SuggestedList = named(
  'SuggestedList',
  Type.Object(
    {
      each: text('To use as `extract.each`.'),
      key: Type.Optional(
        text(
          "To use as `extract.key`. It may name a field that was added for this: the item's link or code.",
        ),
      ),
      count: count('The items on this page.'),
      ...suggestedRules,
    },
    { description: 'Rules that read every item, where the examples are those of one item of a list.' },
  ),
)

export const Suggestions = named(
  'Suggestions',
  Type.Object(
    { ...suggestedRules, list: Type.Optional(SuggestedList) },
    { description: 'Rules that read the examples.' },
  ),
)

const RuleSuggestion = named(
  'RuleSuggestion',
  Type.Object(
    {
      rule: described(FieldRule, "To use in place of the field's rule."),
      each: Type.Optional(text('To use in place of `extract.each`, where that no longer matches.')),
      override: Type.Optional(
        count('The index in `overrides` of the entry that holds for the checked pages.'),
      ),
      checkedPages: count('The pages on which it was tried.'),
      matchedPages: count('Those on which it found a last good value.'),
      checkedRecords: count('The records of those pages for which it was tried.'),
      matchedRecords: count('Those whose last good value it found. The others may have changed.'),
      doubts: Type.Array(Type.String(), { description: 'Why it may not hold on other pages.' }),
    },
    {
      description:
        'A rule that finds the last good values in the new snapshots. It is never applied unasked.',
    },
  ),
)

/** The keys that a `field_empty` warning gains when it is read. */
export const repairOffer = {
  suggestion: Type.Optional(RuleSuggestion),
  noSuggestion: Type.Optional(
    described(
      Reason,
      `Why a \`field_empty\` warning has no suggestion: ${Object.keys(NO_SUGGESTION).join(', ')}.`,
    ),
  ),
}
