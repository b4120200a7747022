import type { ReactNode } from 'react'
import { Checkbox, Select, TextArea, TextInput } from '../ui/fields.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { ZoneInput } from '../ui/zone-input.tsx'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { LABELS, LATENCY_NAMES, OPTIONS, type PolicyDraft } from './policy-draft.ts'

type Props = { editor: Editor<PolicyDraft> }

const NUMBER = { type: 'number', min: '0', step: 'any' }

function Pace({ editor: { bind, tick } }: Props): ReactNode {
  return (
    <>
      <div className="inputs">
        <TextInput
          label={LABELS.delaySeconds}
          hint="It can only lengthen the pause."
          placeholder="The service’s own"
          {...NUMBER}
          {...bind('delaySeconds')}
        />
        <TextInput label={LABELS.from} type="time" {...bind('from')} />
        <TextInput label={LABELS.to} type="time" {...bind('to')} />
        <ZoneInput label={LABELS.timezone} {...bind('timezone')} />
      </div>
      <Checkbox
        label={LABELS.doNotCrawl}
        hint="Nothing is sent to it. Jobs skip its pages."
        {...tick('doNotCrawl')}
      />
    </>
  )
}

function Terms({ editor: { draft, bind } }: Props): ReactNode {
  return (
    <>
      <div className="inputs">
        <Select
          label={LABELS.verdict}
          options={OPTIONS.verdict}
          hint="Shown in conduct reports. Terms that forbid it stop all requests."
          {...bind('verdict')}
        />
        <TextInput
          label={LABELS.licence}
          hint="An agreement that lifts the site’s reservation of rights."
          {...bind('licence')}
        />
      </div>
      {draft.verdict && (
        <div className="inputs">
          <TextInput label={LABELS.termsUrl} isCode {...bind('termsUrl')} />
          <TextInput label={LABELS.reviewedAt} placeholder="YYYY-MM-DD" {...bind('reviewedAt')} />
          <TextInput label={LABELS.note} {...bind('note')} />
        </div>
      )}
    </>
  )
}

function rulesInside(draft: PolicyDraft): string {
  const figures = [...LATENCY_NAMES, 'categories' as const].filter((name) => draft[name].trim()).length
  const rules = [
    draft.lane.trim() && `in the lane “${clipped(draft.lane.trim(), 30)}”`,
    draft.robotsForbidden && 'open if robots.txt is refused',
    !draft.adapts && 'does not slow down for slow answers',
    figures > 0 && `${counted(figures, 'setting')} for response times`,
  ]
  return rules.filter(Boolean).join(' · ')
}

function Advanced({ editor: { draft, bind, tick } }: Props): ReactNode {
  return (
    <Section title="Lane, robots.txt and response times" summary={rulesInside(draft)}>
      <div className="inputs">
        <TextInput
          label={LABELS.lane}
          hint="Hosts with the same lane take turns, and a hold on one stops them all. Each keeps its own pause, counted from the lane’s last answer."
          {...bind('lane')}
        />
        <Select
          label={LABELS.robotsForbidden}
          options={OPTIONS.robotsForbidden}
          {...bind('robotsForbidden')}
        />
      </div>
      <Checkbox label={LABELS.adapts} {...tick('adapts')} />
      <div className="inputs few">
        {LATENCY_NAMES.map((name) => (
          <TextInput key={name} label={LABELS[name]} placeholder="Default" {...NUMBER} {...bind(name)} />
        ))}
      </div>
      <TextArea
        label={LABELS.categories}
        isCode
        rows={2}
        placeholder="search = /search"
        {...bind('categories')}
      />
    </Section>
  )
}

export function PolicyFields({ editor }: Props): ReactNode {
  return (
    <>
      <Pace editor={editor} />
      <Terms editor={editor} />
      <Advanced editor={editor} />
    </>
  )
}
