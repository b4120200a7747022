import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'
import { Checkbox, TextArea, TextInput } from '../ui/fields.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { counted } from '../words/numbers.ts'
import type { FormDraft } from './form-draft.ts'
import { Panels } from './panels.tsx'
import { SiteCheck } from './site-check.tsx'
import { linksWords } from './sources/links-draft.ts'
import { LinksInputs } from './sources/links-inputs.tsx'
import { pagingWords } from './sources/paging-draft.ts'
import { PagingInputs } from './sources/paging-inputs.tsx'
import { freshSearch, searchWords } from './sources/search-draft.ts'
import { SearchInputs } from './sources/search-inputs.tsx'
import { UrlBox } from './url-box.tsx'
import { usePart } from './use-part.ts'

type Props = { editor: Editor<FormDraft> }

function FoundPages({ editor: { draft, bind } }: Props): ReactNode {
  const sitemaps = usePart(bind('sitemaps'))
  const { links, only, except } = draft
  const summary = [
    linksWords(links),
    sitemaps.draft.isOn && 'Reads sitemaps',
    only && `Only ${only}`,
    except && `Not ${except}`,
  ]
    .filter(Boolean)
    .join(' · ')
  return (
    <Section title="Links and sitemaps" summary={summary} isOpen={summary !== ''}>
      <LinksInputs {...bind('links')} />
      <Checkbox label="Add the pages in the site’s sitemaps" {...sitemaps.tick('isOn')} />
      {sitemaps.draft.isOn && (
        <div className="under-check">
          <TextArea
            label="Sitemaps to read"
            isCode
            rows={2}
            placeholder="Those that the site names"
            {...sitemaps.bind('urls')}
          />
        </div>
      )}
      <div className="inputs few">
        <TextInput
          label="Only paths like"
          isCode
          placeholder="/products/"
          hint="For the pages that are found."
          {...bind('only')}
        />
        <TextInput label="But not" isCode placeholder="/cart *.pdf$" {...bind('except')} />
      </div>
    </Section>
  )
}

export function PagesStep({ editor }: Props): ReactNode {
  const { draft, bind } = editor
  const searches = draft.searches.length
  return (
    <Card title="1. Which pages">
      <div className="columns">
        <UrlBox label="URLs" {...bind('urls')} />
        <SiteCheck editor={editor} />
      </div>
      <Section title="Next pages" summary={pagingWords(draft.paging)} isOpen={draft.paging.kind !== 'none'}>
        <PagingInputs {...bind('paging')} />
      </Section>
      <FoundPages editor={editor} />
      <Section
        title="Search forms and APIs"
        summary={searches > 0 && counted(searches, 'search', 'searches')}
        isOpen={searches > 0}
      >
        <Panels
          noun="Search"
          adds="Add a search"
          fresh={freshSearch}
          summaryOf={searchWords}
          {...bind('searches')}
        >
          {(row) => <SearchInputs {...row} />}
        </Panels>
      </Section>
    </Card>
  )
}
