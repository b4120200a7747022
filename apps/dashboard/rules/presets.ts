import type { ExtractRules, FieldRule } from '../../client/index.ts'

export type FieldType = NonNullable<FieldRule['type']>

// The API does not list these. A test compares them with what the presets read.
const PRESET_FIELDS: Record<NonNullable<ExtractRules['preset']>, Record<string, FieldType>> = {
  product: {
    name: 'text',
    price: 'number',
    currency: 'text',
    sku: 'text',
    gtin: 'text',
    brand: 'text',
    availability: 'text',
  },
  jobPosting: {
    title: 'text',
    company: 'text',
    location: 'text',
    remote: 'boolean',
    employmentType: 'text',
    datePosted: 'date',
    validThrough: 'date',
    salaryMin: 'number',
    salaryMax: 'number',
    salaryCurrency: 'text',
    salaryPeriod: 'text',
    description: 'markdown',
  },
  article: { title: 'text', published: 'date', language: 'text', markdown: 'markdown' },
}
const EXTRA_FIELDS = { listPrice: 'number', seller: 'text', condition: 'text', image: 'url' } as const

/** The fields that a preset reads, in a record's order. */
export function presetFields({ preset, variants, extras = [] }: ExtractRules): Map<string, FieldType> {
  const fields = new Map(preset && Object.entries(PRESET_FIELDS[preset]))
  if (variants) fields.set('variant', 'text')
  for (const extra of extras) fields.set(extra, EXTRA_FIELDS[extra])
  return fields
}
