import { Type } from 'typebox'
import { MAX_URLS } from '../../core/jobs/spec.ts'
import { CLOSED, mapOf, named, optionalInteger, optionalText, text } from './common.ts'

const MOST_FIELDS = 500

export const InputValue = Type.Union([Type.String({ maxLength: 1000 }), Type.Number()])

const end = (description: string): Type.TUnion<[Type.TInteger, Type.TString]> =>
  Type.Union([Type.Integer(), Type.String({ maxLength: 100 })], { description })

const InputRange = named(
  'InputRange',
  Type.Object(
    {
      from: end('A whole number, or a date such as `2026-01-31`.'),
      to: end('The last value. It is included.'),
      step: optionalInteger(-1_000_000_000, 1_000_000_000, 'For numbers. Default: 1.'),
      pad: optionalInteger(1, 30, 'For numbers: the least number of digits.'),
      stepDays: optionalInteger(-100_000, 100_000, 'For dates. Default: 1.'),
      format: optionalText(100, 'For dates: a Luxon format, such as `MM/dd/yyyy`. Default: `yyyy-MM-dd`.'),
    },
    { ...CLOSED, description: 'Whole numbers or dates, from one to another.' },
  ),
)

const FormValue = Type.Union([
  Type.String(),
  Type.Number(),
  Type.Boolean(),
  Type.Array(Type.Union([Type.String(), Type.Number()])),
])

const Step = named(
  'Step',
  Type.Object(
    {
      form: Type.String({ minLength: 1, maxLength: 2000, description: 'A CSS selector of the form.' }),
      set: Type.Optional(
        mapOf(FormValue, {
          maxProperties: MOST_FIELDS,
          description: 'Values by the name of their control. `true` and `false` tick and clear a checkbox.',
        }),
      ),
      click: optionalText(2000, "A CSS selector of the button. Default: the form's first."),
    },
    { ...CLOSED, description: 'A form to submit as a browser would. Never a login, a captcha or an upload.' },
  ),
)

export const StartUrl = named(
  'StartUrl',
  Type.Object(
    {
      url: text('The URL.'),
      meta: Type.Optional(Type.Unknown({ description: 'Any JSON, returned with the page and in exports.' })),
      inputs: Type.Optional(
        mapOf(Type.Union([Type.Array(InputValue, { minItems: 1, maxItems: MAX_URLS }), InputRange]), {
          maxProperties: 20,
          description:
            'Lists or ranges, by name. The entry stands for each combination, with `{name}` filled in ' +
            'in `url`, `json`, `form` and `set`. A job may have 10 million.',
        }),
      ),
      json: Type.Optional(Type.Unknown({ description: 'POST this as JSON.' })),
      form: Type.Optional(
        mapOf(FormValue, { maxProperties: MOST_FIELDS, description: 'POST this, URL-encoded.' }),
      ),
      steps: Type.Optional(
        Type.Array(Step, {
          minItems: 1,
          maxItems: 10,
          description:
            'Forms to submit in order, starting from the page at `url`. The last answer is the page.',
        }),
      ),
    },
    { ...CLOSED, description: "A start entry: a URL, how to ask for it, and the caller's own data." },
  ),
)
