import type { JobRequest } from '../../../client/index.ts'
import { wordsIn } from '../../rules/rules-draft.ts'
import { given, numberIn } from '../typed.ts'

export const SCRIPTS_LABELS = {
  isOn: 'Run each page’s scripts',
  waitFor: 'Wait for the selector',
  scroll: 'Times to scroll down',
  allowPost: 'Scripts may post to paths like',
}

export interface ScriptsDraft {
  isOn: boolean
  waitFor: string
  scroll: string
  allowPost: string
}

export function scriptsDraftOf(render: JobRequest['render']): ScriptsDraft {
  const { waitFor = '', scroll = '', allowPost = [] } = typeof render === 'object' ? render : {}
  return { isOn: Boolean(render), waitFor, scroll: String(scroll), allowPost: allowPost.join(' ') }
}

export function renderOf({
  isOn,
  waitFor,
  scroll,
  allowPost,
}: ScriptsDraft): NonNullable<JobRequest['render']> {
  const options = { waitFor: given(waitFor), scroll: numberIn(scroll), allowPost: wordsIn(allowPost) }
  return isOn && (Object.values(options).every((value) => value === undefined) || options)
}
