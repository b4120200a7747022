import { useId, useRef, type ReactNode } from 'react'
import type { Channel } from '../../client/index.ts'
import { useChannels } from '../channels/use-channels.ts'
import { Failure } from '../ui/failure.tsx'
import { Icon } from '../ui/icon.tsx'
import { editorOf, type Editor } from '../ui/use-draft.ts'
import { MOST_ALERTS, newAlertDraft, type AlertDraft } from './alert-draft.ts'
import { ChannelChoice } from './channel-choice.tsx'
import type { AlertField } from './condition-draft.ts'
import { Conditions } from './conditions.tsx'
import './alerts.css'

interface Props {
  value: AlertDraft[]
  onChange: (drafts: AlertDraft[]) => void
  fields: AlertField[]
  /** The series whose past the alerts can be tried on. */
  series?: string
}

interface BoxProps extends Pick<Props, 'fields' | 'series'> {
  label: string
  editor: Editor<AlertDraft>
  channels: Channel[] | undefined
  onRemove: () => void
}

function AlertBox({ label, editor: { draft, set, bind }, fields, channels, onRemove }: BoxProps): ReactNode {
  const id = useId()
  return (
    <div className="well stack alert-box" role="group" aria-label={label}>
      <div className="row apart">
        <strong>{label}</strong>
        <button
          type="button"
          className="button plain"
          aria-label={`Remove ${label.toLowerCase()}`}
          onClick={onRemove}
        >
          Remove
        </button>
      </div>
      <Conditions fields={fields} {...bind('conditions')} />
      <ChannelChoice channels={channels} {...bind('channel')} />
      <div className="sentence">
        <label htmlFor={id}>Title</label>
        <input
          id={id}
          className="control brief"
          maxLength={200}
          placeholder="Optional, such as Price drops"
          value={draft.name}
          onChange={({ target }) => set({ name: target.value })}
        />
      </div>
    </div>
  )
}

/** It has no form element of its own, so it can stand inside any form. */
export function AlertsEditor({ value, onChange, fields, series }: Props): ReactNode {
  const { data: channels, error } = useChannels()
  const adder = useRef<HTMLButtonElement>(null)
  const isFull = value.length >= MOST_ALERTS

  function add(): void {
    const channel = value.at(-1)?.channel || (channels?.[0]?.name ?? '')
    if (!isFull) onChange([...value, newAlertDraft(fields, channel, value)])
  }

  function remove(index: number): void {
    onChange(value.toSpliced(index, 1))
    adder.current?.focus()
  }

  return (
    <div className="stack">
      {value.length > 0 && <Failure error={error} />}
      {value.map((draft, index) => (
        <AlertBox
          key={draft.id}
          label={`Alert ${index + 1}`}
          editor={editorOf(draft, (changes) => onChange(value.with(index, { ...draft, ...changes })))}
          fields={fields}
          series={series}
          channels={channels}
          onRemove={() => remove(index)}
        />
      ))}
      <div className="row">
        <button type="button" ref={adder} className="button" aria-disabled={isFull} onClick={add}>
          <Icon name="plus" />
          Add an alert
        </button>
        {isFull && <span className="quiet small">There can be up to {MOST_ALERTS}.</span>}
      </div>
      {value.length > 0 && (
        <p className="quiet small">
          An alert sends at most one message for each run. The first run at a site only notes what is there,
          so it can report trouble but no changes.
        </p>
      )}
    </div>
  )
}
