import { useMutation } from '@tanstack/react-query'
import { useMemo, useState, type ReactNode } from 'react'
import { RulesEditor } from '../rules/rules-editor.tsx'
import type { TimingDraft } from '../schedules/timing.ts'
import { go } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Failure } from '../ui/failure.tsx'
import { Checkbox, TextInput } from '../ui/fields.tsx'
import { Form } from '../ui/form.tsx'
import { useDraft } from '../ui/use-draft.ts'
import { CurlBox } from './curl-box.tsx'
import { sampleOptionsOf, suggestedName, urlsIn, type JobDraft } from './job-draft.ts'
import { MoreOptions } from './more-options.tsx'
import { PagesStep } from './pages-step.tsx'
import { submissionOf, submit, type EditedSchedule, type Submission } from './submission.ts'
import { TimingInputs } from './timing-inputs.tsx'

interface Props {
  job: () => JobDraft
  timing: () => TimingDraft
  edited?: EditedSchedule
}

export function Composer(initial: Props): ReactNode {
  // The tag must stay the one that the form was filled in from, also when the schedule is loaded again.
  const [edited] = useState(initial.edited)
  const job = useDraft(initial.job)
  const timing = useDraft(initial.timing)
  const [runsNow, setRunsNow] = useState(true)
  const urls = useMemo(() => urlsIn(job.draft.urls), [job.draft.urls])
  const submission = (): Submission => submissionOf(job.draft, timing.draft, edited)
  const sending = useMutation({ mutationFn: async () => submit(submission(), runsNow), onSuccess: go })
  const isNewSchedule = timing.draft.repeat !== 'once' && !edited
  const verb = edited ? 'Save changes' : isNewSchedule ? 'Create schedule' : 'Start job'
  return (
    <Form onSubmit={() => sending.isPending || sending.mutate()} ignoresEnter>
      <PagesStep editor={job} urls={urls} />
      <Card title="2. What to read">
        <RulesEditor editor={job} urls={urls} sample={sampleOptionsOf(job.draft)} />
      </Card>
      <Card title="3. When">
        <TimingInputs editor={timing} mustRepeat={edited !== undefined} />
        {isNewSchedule && <Checkbox label="Also run it now" checked={runsNow} onChange={setRunsNow} />}
        <div className="brief">
          <TextInput
            label="Name"
            hint={!edited && 'Runs with the same name are compared with each other.'}
            placeholder={suggestedName(job.draft)}
            {...job.bind('name')}
          />
        </div>
        <MoreOptions editor={job} />
      </Card>
      <Failure error={sending.error} />
      <CurlBox submission={submission}>
        <button className="button primary" aria-disabled={sending.isPending}>
          {verb}
        </button>
      </CurlBox>
    </Form>
  )
}
