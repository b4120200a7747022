import type { ReactNode } from 'react'
import { Checkbox, Select, TextArea, TextInput } from '../ui/fields.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { PURPOSES } from './findings.ts'
import type { FormDraft } from './form-draft.ts'
import { OTHERS, othersWords } from './other-options.ts'
import { ScriptsInputs } from './sources/scripts-inputs.tsx'

function summaryOf({
  maxPages,
  delaySeconds,
  purpose,
  scripts,
  snapshots,
  webhookUrl,
  others,
}: FormDraft): string {
  return [
    maxPages && `At most ${maxPages} pages`,
    delaySeconds && `A pause of ${delaySeconds} s`,
    purpose !== 'analysis' && PURPOSES[purpose],
    scripts.isOn && 'Runs scripts',
    !snapshots && 'Keeps no copies',
    webhookUrl && 'A webhook',
    othersWords(others),
  ]
    .filter(Boolean)
    .join(' · ')
}

export function MoreOptions({ editor: { draft, bind, tick } }: { editor: Editor<FormDraft> }): ReactNode {
  const hint = (
    <>
      Such as <code>maxDepth</code> or <code>cookies</code>, from{' '}
      <a href="/docs#/Jobs/createJob" target="_blank">
        the API reference
      </a>
      .
    </>
  )
  return (
    <Section title="More options" summary={summaryOf(draft)}>
      <div className="inputs">
        <TextInput
          label="Most pages"
          type="number"
          min="1"
          hint="Otherwise links stop being followed at 1,000 pages a host."
          {...bind('maxPages')}
        />
        <TextInput
          label="Pause between requests (seconds)"
          type="number"
          min="0"
          step="any"
          hint="It can only make the crawl slower."
          {...bind('delaySeconds')}
        />
        <Select
          label="The data is for"
          options={PURPOSES}
          hint="Sites may reserve some uses."
          {...bind('purpose')}
        />
      </div>
      <ScriptsInputs {...bind('scripts')} />
      <Checkbox
        label="Keep a copy of each version of a page"
        hint="Email addresses and phone numbers are taken out first."
        {...tick('snapshots')}
      />
      <div className="columns">
        <TextInput
          label="Webhook URL"
          isCode
          hint="For a program of yours, which is told of each run. For messages, add an alert."
          {...bind('webhookUrl')}
        />
        {draft.webhookUrl && (
          <TextInput
            label="Webhook secret"
            isCode
            autoComplete="off"
            placeholder={draft.stored?.webhook ? 'Stays as it is' : 'whsec_…'}
            hint="It signs the calls. The browser does not keep it over a reload."
            {...bind('webhookSecret')}
          />
        )}
      </div>
      <TextArea
        label={OTHERS}
        isCode
        rows={4}
        placeholder='{ "maxDepth": 2 }'
        hint={hint}
        {...bind('others')}
      />
    </Section>
  )
}
