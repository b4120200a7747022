export type SubjectKind = 'product' | 'posting' | 'article' | 'listing' | 'other'

/** What a page says in place of its content. `closed` is a posting, which may still be shown under the notice. */
export type NoticeKind = 'not_found' | 'closed' | 'maintenance' | 'consent'

export interface Notice {
  kind: NoticeKind
  /** Without more evidence, `likely` is worth a warning and `hint` is worth nothing. */
  strength: 'sure' | 'likely' | 'hint'
}

/** What a web page is about. It is stored even where snapshots are off, so it holds hashes and no text. */
export interface Subject {
  kind: SubjectKind
  /** The hashes of the words of its name, joined. */
  name: string
  /** One hash of the whole `<title>`. */
  title: string
  /** The hashes of its declared codes, such as SKU and GTIN, joined. */
  codes: string
  /** The hash of its language; empty if it names none. */
  language: string
  notice: Notice | null
}

export function isSingleItem(subject: Subject | null | undefined): boolean {
  return subject?.kind === 'product' || subject?.kind === 'posting'
}
