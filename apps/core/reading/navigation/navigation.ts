import type { FieldRule } from '../extract/rules.ts'

/** A list sends its name once for each value. `true` and `false` tick and clear a checkbox. */
export type FormValue = string | number | boolean | (string | number)[]

/** One form to submit. `form` and `click` are CSS selectors. */
export interface Step {
  form: string
  set?: Record<string, FormValue>
  click?: string
}

/** How a listing leads to its next page. `true` is `rel=next`. */
export type Paginate =
  | true
  | {
      link?: string
      json?: string
      param?: string
      start?: number
      step?: number | 'records'
      /** The site's own count: a rule, or a response header. */
      total?: string | FieldRule
      totalHeader?: string
    }

/** The body of a POST. Stored with its task. */
export interface Post {
  /** Its Content-Type. */
  type: string
  body: string
  /** For a multipart form that is not in UTF-8. */
  isBase64?: boolean
  /** The charset of a URL-encoded form that is not in UTF-8. */
  charset?: string
}

/** Where a link or a form leads. Without `post` it is a GET. */
export interface Target {
  url: string
  post?: Post
}

export interface FormRefusal {
  kind: 'refused'
  reason: { code: 'login_required' | 'form_refused' | 'form_not_found'; message: string }
}

export type Submission = { kind: 'form'; target: Target } | FormRefusal

export type NextPage =
  /** Also for a counter, which needs nothing from the page. */
  | { kind: 'none' }
  | { kind: 'link'; url: string }
  /** A link on a page whose robots directives say `nofollow`. */
  | { kind: 'nofollow' }
  /** Something leads on that cannot be requested, such as a script. `message` says what to do. */
  | { kind: 'unusable'; message: string }
  /** Any JSON value. */
  | { kind: 'cursor'; value: unknown }
  | Submission

/** What a page of a listing says of the rest. It is read before redaction. */
export interface Pager {
  kind: 'pager'
  next: NextPage
  /** Null where no total was asked for, or none was found. */
  total: number | null
  /** It is JSON that reports an error, as GraphQL and many other APIs do with the status 200. */
  isError?: boolean
}
