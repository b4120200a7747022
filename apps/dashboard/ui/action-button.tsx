import { useMutation } from '@tanstack/react-query'
import { useState, type MouseEvent, type ReactNode } from 'react'
import { queries } from '../service/queries.ts'
import { go } from '../shell/route.ts'
import { errorWords } from '../words/errors.ts'
import { ConfirmDialog, type Question } from './confirm-dialog.tsx'
import { announce } from './toasts.tsx'

interface Props<Result> {
  run: () => Promise<Result>
  /** What to announce when it has worked. */
  done?: string
  /** The link to follow when it has worked. Otherwise the screen is refreshed. */
  leadsTo?: (result: Result) => string
  /** Asked first, for what cannot be undone. */
  question?: Question
  look?: 'primary' | 'danger'
  children: ReactNode
}

export function ActionButton<Result>({
  run,
  done,
  leadsTo,
  question,
  look,
  children,
}: Props<Result>): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const action = useMutation({
    mutationFn: run,
    onError: (error) => announce('bad', errorWords(error)),
    async onSuccess(result) {
      if (done) announce('good', done)
      if (leadsTo) go(leadsTo(result))
      else await queries.invalidateQueries()
    },
  })

  function press({ detail: clicks }: MouseEvent): void {
    // A quick answer can come between the two clicks of a double click.
    if (action.isPending || clicks > 1) return
    if (question) setAsking(true)
    else action.mutate()
  }

  function answer(isConfirmed: boolean): void {
    setAsking(false)
    if (isConfirmed) action.mutate()
  }

  return (
    <>
      <button
        type="button"
        className={`button ${look ?? ''}`}
        aria-disabled={action.isPending}
        onClick={press}
      >
        {children}
      </button>
      {isAsking && question && <ConfirmDialog question={question} look={look} onAnswer={answer} />}
    </>
  )
}
