import { useId, type ReactNode } from 'react'
import { Checkbox, Select, TextArea, TextInput } from '../ui/fields.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { LABELS } from './rule-words.ts'
import { fieldsOf, linesIn, type RulesDraft } from './rules-draft.ts'

type Extra = NonNullable<RulesDraft['extras']>[number]

const EXTRAS: Record<Extra, string> = {
  listPrice: 'List price',
  seller: 'Seller',
  condition: 'Condition',
  image: 'Picture',
}
const KEY_SCOPES = { host: 'On the whole site', page: 'Only on its page' }

interface Props {
  editor: Editor<RulesDraft>
}

function summaryOf(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}

export function ProductOptions({ editor: { draft, set, tick } }: Props): ReactNode {
  const extras = draft.extras ?? []
  const summary = summaryOf([
    draft.variants && 'each variant',
    ...extras.map((one) => EXTRAS[one].toLowerCase()),
  ])
  return (
    <Section title="Variants and further details" summary={summary}>
      <Checkbox
        label="A record for each variant"
        hint="Each size or colour gets its own price and stock."
        {...tick('variants')}
      />
      <fieldset>
        <legend>Also read</legend>
        <div className="inputs">
          {(Object.keys(EXTRAS) as Extra[]).map((extra) => (
            <Checkbox
              key={extra}
              label={EXTRAS[extra]}
              checked={extras.includes(extra)}
              onChange={(isOn) =>
                set({ extras: isOn ? [...extras, extra] : extras.filter((one) => one !== extra) })
              }
            />
          ))}
        </div>
      </fieldset>
    </Section>
  )
}

export function ListingOptions({ editor: { draft, set, bind } }: Props): ReactNode {
  const names = useId()
  const [each, key, include, locale] = [draft.each, draft.key, draft.include, draft.locale].map((text) =>
    text.trim(),
  )
  const omitted = linesIn(draft.omit)
  const summary = summaryOf([
    each && `a record for each ${each}`,
    key && `identified by ${key}${draft.keyScope === 'page' ? ' on its page' : ''}`,
    include && `only ${include}`,
    locale,
    omitted && `without ${omitted.join(', ')}`,
  ])
  return (
    <Section title="Listings, paths and language" summary={summary}>
      <div className="inputs few">
        <TextInput
          label={LABELS.each}
          isCode
          placeholder="li.product"
          hint="For pages that list many things. An example fills this in."
          {...bind('each')}
        />
        <TextInput
          label={LABELS.key}
          isCode
          list={names}
          placeholder="sku"
          hint="It tells the items apart when they move."
          {...bind('key')}
        />
        {key && (
          <Select
            label={LABELS.keyScope}
            options={KEY_SCOPES}
            value={draft.keyScope ?? 'host'}
            onChange={(keyScope) => set({ keyScope })}
          />
        )}
        <TextInput label={LABELS.include} isCode placeholder="/products/" {...bind('include')} />
        <TextInput
          label={LABELS.locale}
          isCode
          placeholder="de-DE"
          hint="Otherwise the page’s own language decides what 1,250 is."
          {...bind('locale')}
        />
      </div>
      <datalist id={names}>
        {fieldsOf(draft).map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <TextArea
        label={LABELS.omit}
        isCode
        rows={2}
        placeholder=".recommended"
        hint="Parts that get in the way, with a CSS selector on each line."
        {...bind('omit')}
      />
    </Section>
  )
}
