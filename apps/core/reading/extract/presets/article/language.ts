import { isTag } from 'domhandler'
import { elementsNamed } from '../../../html/elements.ts'
import type { Page } from '../../page.ts'
import { schemaValues } from '../../structured-data/schema-path.ts'

/** Unlike `knownLocale`, this takes a language for which no date formats are known. */
function languageTag(written: unknown): string | null {
  const tag = typeof written === 'string' ? written.trim().replaceAll('_', '-') : ''
  if (!/^(?!und\b)[a-z]{2,3}(?:-[a-z\d]{1,8}){0,4}$/i.test(tag)) return null
  try {
    return Intl.getCanonicalLocales(tag)[0] ?? null
  } catch {
    return null
  }
}

function* declarations(page: Page): Generator {
  const { root, source } = page
  // An entry of a listing may be in another language than its page.
  for (let at = root; at && isTag(at); at = at.parent as typeof root) yield at.attribs.lang
  if (source.kind === 'html') {
    const top = source.document.children.find(isTag)?.attribs
    yield* [top?.lang, top?.['xml:lang'], elementsNamed(source.document, 'body')[0]?.attribs.lang]
  }
  yield* [page.meta('content-language')[0], source.language]
  for (const name of ['og:locale', 'dc.language', 'language']) yield page.meta(name)[0]
  for (const values of schemaValues(page, 'CreativeWork.inLanguage', false)) yield values[0]
}

/** The language that the page declares, whatever the job's locale is. */
export function languageOf(page: Page): string | null {
  for (const written of declarations(page)) {
    const tag = languageTag(written)
    if (tag) return tag
  }
  return null
}
