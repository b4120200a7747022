import type { ReactNode } from 'react'
import { fieldDraftOf, SOURCES, type FieldDraft } from '../../rules/rules-draft.ts'
import { Checkbox, Select, TextInput } from '../../ui/fields.tsx'
import { Section } from '../../ui/section.tsx'
import { Rows, type RowProps } from '../rows.tsx'
import { usePart, type Bound } from '../use-part.ts'
import { FOLLOW, linkDraftOf, linkLabel, type LinkDraft, type LinksDraft } from './links-draft.ts'

const LINK_SOURCES = { css: SOURCES.css, json: SOURCES.json }

function CarriedField({ remove, ...bound }: RowProps<FieldDraft>): ReactNode {
  const { draft, bind } = usePart(bound)
  return (
    <div className="form-row">
      <TextInput label="Field from the listing" isCode placeholder="category" {...bind('name')} />
      <Select label="Found by" options={SOURCES} {...bind('source')} />
      <TextInput label={SOURCES[draft.source]} isCode {...bind('path')} />
      {remove}
    </div>
  )
}

function Link({ remove, index, ...bound }: RowProps<LinkDraft> & { index: number }): ReactNode {
  const { draft, bind } = usePart(bound)
  const { source, attr, each, carry } = draft
  const summary = [
    attr && `from ${attr}`,
    each && `in each ${each}`,
    carry.length > 0 && `with ${carry.map(({ name }) => name).join(', ')}`,
  ]
  return (
    <div className="stack tight">
      <div className="form-row">
        <TextInput
          label={linkLabel(index)}
          isCode
          placeholder={source === 'css' ? 'a.product' : 'items.url'}
          {...bind('path')}
        />
        <Select label="Given as" options={LINK_SOURCES} {...bind('source')} />
        {remove}
      </div>
      <Section title="More about these links" summary={summary.filter(Boolean).join(', ')}>
        <div className="inputs few">
          <TextInput label="Attribute with the URL" isCode placeholder="href" {...bind('attr')} />
          <TextInput label="One link in each" isCode placeholder="li.product" {...bind('each')} />
        </div>
        <Rows
          noun="Listing field"
          adds="Take a field along from the listing"
          fresh={fieldDraftOf}
          {...bind('carry')}
        >
          {(row) => <CarriedField {...row} />}
        </Rows>
      </Section>
    </div>
  )
}

export function LinksInputs(bound: Bound<LinksDraft>): ReactNode {
  const { draft, bind, tick } = usePart(bound)
  const isAll = draft.links.length === 0
  return (
    <>
      <Checkbox
        label={FOLLOW}
        hint={draft.isOn && isAll && 'All of them, unless you choose which.'}
        {...tick('isOn')}
      />
      {draft.isOn && (
        <div className="stack under-check">
          <Rows
            noun="Link"
            adds={isAll ? 'Choose which links' : 'Add other links'}
            fresh={linkDraftOf}
            {...bind('links')}
          >
            {(row, index) => <Link {...row} index={index} />}
          </Rows>
        </div>
      )}
    </>
  )
}
