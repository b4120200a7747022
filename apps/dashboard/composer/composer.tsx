import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { editorOf } from '../ui/use-draft.ts'
import { AlertsStep } from './alerts-step.tsx'
import { CurlBox } from './curl-box.tsx'
import type { FormDraft } from './form-draft.ts'
import { MergeNotice } from './merge-notice.tsx'
import { MoreOptions } from './more-options.tsx'
import { NameInput } from './name-input.tsx'
import { PagesStep } from './pages-step.tsx'
import { ReadingStep } from './reading-step.tsx'
import { submissionOf } from './submission.ts'
import { TimingInputs } from './timing-inputs.tsx'
import { useFormDraft } from './use-form-draft.ts'
import { useSending } from './use-sending.ts'
import './composer.css'

interface Props {
  /** What its draft is kept under. */
  name: string
  initial: () => FormDraft
  /** Of the schedule that is edited. */
  series?: string
}

export function Composer({ name, initial, series }: Props): ReactNode {
  const kept = useFormDraft(name, initial)
  const sending = useSending(kept)
  const editor = editorOf(kept.draft, (changes) => {
    // The error may be put right at another control than the one that shows it.
    if (sending.isError) sending.reset()
    kept.set(changes)
  })
  const { draft, set, bind, tick } = editor
  const isEdit = draft.edited !== undefined
  const isNewWatch = draft.timing.repeat !== 'once' && !isEdit
  return (
    <Form onSubmit={() => sending.isPending || sending.mutate()} error={sending.error} ignoresEnter>
      <DraftNotice editor={kept} />
      <PagesStep editor={editor} />
      <ReadingStep editor={editor} />
      <AlertsStep editor={editor} series={series} />
      <Card title="4. When">
        <TimingInputs {...bind('timing')} mustRepeat={isEdit} />
        {isNewWatch && <Checkbox label="Also run it now" {...tick('runsNow')} />}
        <NameInput editor={editor} />
        <MoreOptions editor={editor} />
      </Card>
      <FormFailure />
      {sending.data && <MergeNotice merged={sending.data} set={set} />}
      <CurlBox submission={() => submissionOf(draft)}>
        <button className="button primary" aria-disabled={sending.isPending}>
          {isEdit ? 'Save changes' : isNewWatch ? 'Create watch' : 'Start job'}
        </button>
      </CurlBox>
    </Form>
  )
}
