import { use, type ReactNode } from 'react'
import type { ExtractRules } from '../../client/index.ts'
import { Chips } from '../ui/chips.tsx'
import { TextArea } from '../ui/fields.tsx'
import { Part } from '../ui/form-errors.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { PreviewRecords } from './preview-records.tsx'
import { StoredSample, UrlChoice } from './stored-sample.tsx'
import { trialOf } from './trial.ts'
import type { GivenPage, SamplePage } from './use-sample.ts'

const SAMPLES = { stored: 'A fetched page', pasted: 'Pasted HTML' }
const NOT_KNOWN =
  'A run may read other values. Pasted text lacks the language that the server names, which decides whether 1,250 is ' +
  '1250 or 1.25, and the address after redirects. Your browser may also have been sent another page, or run its scripts.'

interface Props {
  rules: ExtractRules | undefined
  urls: string[]
  sample: SamplePage
  onGiveExample: () => void
}

/** What the rules find on one page, as they are typed. */
export function Preview({ rules, urls, sample, onGiveExample }: Props): ReactNode {
  const { choice, options, url, lookup } = sample
  const part = use(Part)
  const isPasted = choice.draft.source === 'pasted'
  const pasted = useSettled(choice.draft.pasted)
  const { extract, inputs, redactSelectors, notes } = trialOf(rules, options, url, lookup.data)

  function recordsOn({ html, ...page }: GivenPage): ReactNode {
    if (!extract) return <p className="quiet">Add a field to see its value here.</p>
    const request = {
      ...page,
      extract,
      inputs,
      personalData: options.personalData,
      ...(html && { redactSelectors }),
    }
    return (
      <PreviewRecords
        key={html ?? page.snapshotId}
        html={html}
        request={request}
        notes={notes}
        onGiveExample={onGiveExample}
      />
    )
  }

  return (
    <section className="well stack preview" aria-label={['Preview', part].filter(Boolean).join(': ')}>
      <div className="row apart">
        <h3>Preview</h3>
        <Chips label="Try it on" options={SAMPLES} {...choice.bind('source')} />
      </div>
      {urls.length > 0 && <UrlChoice sample={sample} urls={urls} />}
      {isPasted && (
        <TextArea
          label="The page’s HTML or JSON"
          isCode
          rows={4}
          hint={NOT_KNOWN}
          {...choice.bind('pasted')}
        />
      )}
      {isPasted && pasted && recordsOn({ html: pasted, url: lookup.data?.url })}
      {!isPasted && !url && <p className="quiet">Give a URL to see what would be read from it.</p>}
      {!isPasted && url && (
        <StoredSample sample={sample}>{({ id }) => recordsOn({ snapshotId: id })}</StoredSample>
      )}
    </section>
  )
}
