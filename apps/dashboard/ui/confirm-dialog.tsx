import { useId, type ReactNode } from 'react'

export interface Question {
  title: string
  consequence: string
  confirm: string
}

interface Props {
  question: Question
  /** Of the button that confirms. */
  look?: 'primary' | 'danger'
  onAnswer: (isConfirmed: boolean) => void
}

function open(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal()
}

export function ConfirmDialog({ question, look = 'primary', onAnswer }: Props): ReactNode {
  const id = useId()
  return (
    <dialog
      ref={open}
      aria-labelledby={id}
      onClose={({ currentTarget }) => onAnswer(currentTarget.returnValue === 'yes')}
    >
      <form method="dialog" className="stack">
        <h2 id={id}>{question.title}</h2>
        <p className="quiet">{question.consequence}</p>
        <div className="row">
          <button className="button">Go back</button>
          <button className={`button ${look}`} value="yes">
            {question.confirm}
          </button>
        </div>
      </form>
    </dialog>
  )
}
