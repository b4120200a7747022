import type { FormRefusal } from './navigation.ts'

export interface SearchField {
  name: string
  type: string
  label: string
  /** The first of what a select, radio buttons or checkboxes offer. */
  options: { value: string; label: string }[]
  optionCount: number
}

/** A form as a preflight shows it. `form`, a field's `name` and a button's `click` go into a step as they are. */
export interface SearchForm {
  form: string
  method: 'GET' | 'POST' | null
  action: string | null
  fields: SearchField[]
  buttons: { click: string; label: string }[]
  refusal: FormRefusal['reason'] | null
}

export type Suggestion =
  true | { link?: string; json?: string; param?: string; total?: { json: string; type: 'number' } }

/** A page's pager, as a preflight shows it. */
export interface FoundPager {
  /** Goes into a job as it is. */
  paginate: Suggestion
  /** Null where the next page is a POST or takes a cursor. */
  nextUrl: string | null
  isFollowed: boolean
  /** What to check first, or why a job would not get the next page. */
  note: string | null
}
