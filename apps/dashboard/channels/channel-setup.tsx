import { useMutation } from '@tanstack/react-query'
import { useState, type KeyboardEvent, type ReactNode } from 'react'
import type { Channel, ChannelTest, ChannelType } from '../../client/index.ts'
import { api, statusOf } from '../service/client.ts'
import { ifStale } from '../service/tagged.ts'
import { CopyButton } from '../ui/copy-button.tsx'
import { Failure } from '../ui/failure.tsx'
import { Select, TextInput } from '../ui/fields.tsx'
import { useDraft, type Editor } from '../ui/use-draft.ts'
import {
  channelDraftOf,
  channelNameOf,
  channelRequestOf,
  newSecret,
  refusalOf,
  type ChannelDraft,
} from './channel-draft.ts'
import { testChannel, TestResult } from './channel-test.tsx'
import { CHANNEL_TYPES } from './channel-types.ts'
import { reloadChannels } from './use-channels.ts'

interface Props {
  /** The channel to replace. Left out, one is added. */
  channel?: Channel
  /** For one that was opened by a button. */
  takesFocus?: boolean
  onStored?: (name: string) => void
  /** It is stored, and its test, if it had one, was delivered. */
  onDone: (name: string, test?: ChannelTest) => void
  onCancel?: () => void
}

const TITLES = Object.fromEntries(
  Object.entries(CHANNEL_TYPES).map(([type, { title }]) => [type, title]),
) as Record<ChannelType, string>

async function store(draft: ChannelDraft, ownName: string | undefined): Promise<string> {
  const name = ownName ?? channelNameOf(draft)
  const headers = ownName ? {} : { 'if-none-match': '*' }
  await api()
    .call('putChannel', { path: { name }, headers, body: channelRequestOf(draft) })
    .catch(ifStale(`There is already a channel named ${name}. Give this one another name.`))
    .catch((error: Error) => {
      throw statusOf(error) === 400 ? refusalOf(error, draft.type) : error
    })
  await reloadChannels()
  return name
}

function Destination({ editor: { draft, set, bind } }: { editor: Editor<ChannelDraft> }): ReactNode {
  const { label, example, hint } = CHANNEL_TYPES[draft.type]
  const box = { label, hint, placeholder: example, autoComplete: 'off' }
  if (draft.type === 'email') return <TextInput {...box} {...bind('to')} />
  return (
    <>
      <TextInput {...box} isCode {...bind('url')} />
      {draft.type === 'webhook' && (
        <>
          <TextInput
            label="Signing secret"
            hint="Your program checks each message with it. Copy it now: it is never shown again."
            placeholder="whsec_…"
            autoComplete="off"
            isCode
            {...bind('secret')}
          />
          <div className="row">
            <button type="button" className="button" onClick={() => set({ secret: newSecret() })}>
              Make a secret
            </button>
            {draft.secret && <CopyButton text={draft.secret}>Copy the secret</CopyButton>}
          </div>
        </>
      )}
    </>
  )
}

function focusFirst(group: HTMLDivElement | null): void {
  group?.querySelector('select')?.focus()
}

/** It is no form element, so that it can stand inside another form without sending it. */
export function ChannelSetup({ channel, takesFocus, onStored, onDone, onCancel }: Props): ReactNode {
  const editor = useDraft(() => channelDraftOf(channel))
  const { draft, bind } = editor
  const [ownName, setOwnName] = useState(channel?.name)
  const test = useMutation({
    mutationFn: testChannel,
    onSuccess(result, name) {
      if (result.delivered) onDone(name, result)
    },
  })
  const save = useMutation({
    mutationFn: (_isTested: boolean) => store(draft, ownName),
    onMutate: () => test.reset(),
    onSuccess(name, isTested) {
      setOwnName(name)
      onStored?.(name)
      if (isTested) test.mutate(name)
      else onDone(name)
    },
  })
  const isBusy = save.isPending || test.isPending

  function submit(isTested: boolean, clicks = 1): void {
    if (!isBusy && clicks <= 1) save.mutate(isTested)
  }

  function submitOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return
    event.preventDefault()
    submit(true)
  }

  const failed = test.data?.delivered === false ? test.data : undefined
  return (
    <div
      className="stack"
      role="group"
      aria-label={channel ? 'Replace the channel' : 'New channel'}
      ref={takesFocus ? focusFirst : undefined}
      onKeyDown={submitOnEnter}
    >
      <div className="inputs few">
        <Select label="Send by" options={TITLES} {...bind('type')} />
        <TextInput
          label="Channel name"
          placeholder={draft.type}
          autoComplete="off"
          {...bind('name')}
          {...(ownName && { value: ownName, disabled: true, hint: 'A saved channel keeps its name.' })}
        />
      </div>
      <Destination editor={editor} />
      <Failure error={save.error ?? test.error} />
      {failed && ownName && (
        <>
          <TestResult name={ownName} test={failed} />
          <p className="quiet small">
            The channel is saved. Correct it above and save it again, or keep it as it is.
          </p>
        </>
      )}
      <div className="row">
        <button
          type="button"
          className="button primary"
          aria-disabled={isBusy}
          onClick={({ detail }) => submit(true, detail)}
        >
          {test.isPending ? 'Sending…' : 'Save and send a test'}
        </button>
        <button
          type="button"
          className="button"
          aria-disabled={isBusy}
          onClick={({ detail }) => submit(false, detail)}
        >
          Save without a test
        </button>
        {onCancel && (
          <button type="button" className="button plain" onClick={onCancel}>
            {failed ? 'Close' : 'Cancel'}
          </button>
        )}
      </div>
    </div>
  )
}
