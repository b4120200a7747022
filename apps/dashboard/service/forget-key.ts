import { forgetDrafts } from '../ui/use-kept-draft.ts'
import { askForKey, dropRememberedKey } from './key.ts'
import { queries } from './queries.ts'

/** When the key was last forgotten. Each tab keeps a copy, so one that was asleep or on another site still finds out. */
const FORGOTTEN_AT = 'treadlight.forgottenAt'

function catchUp(): void {
  const latest = localStorage.getItem(FORGOTTEN_AT) ?? ''
  const known = sessionStorage.getItem(FORGOTTEN_AT)
  sessionStorage.setItem(FORGOTTEN_AT, latest)
  if (known === null || known === latest) return
  askForKey()
  queries.clear()
  forgetDrafts()
}

/** In every tab, with what was loaded and typed there. */
export function forgetKey(): void {
  dropRememberedKey()
  localStorage.setItem(FORGOTTEN_AT, String(Date.now()))
  catchUp()
}

export function followOtherTabs(): void {
  catchUp()
  addEventListener('storage', catchUp)
  addEventListener('pageshow', catchUp)
}
