import { type Document, isTag } from 'domhandler'
import { allElements } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { readContent } from './content.ts'
import { type Declared, declaredSubject, isNamedIn, openGraphType } from './declared.ts'
import { joinHashes, shortHash, wordsOf } from './hashes.ts'
import { kindOf } from './kind.ts'
import { findNotice } from './notices/find-notice.ts'
import { mainHeadingOf } from './page-parts.ts'
import type { Subject } from './subject.ts'

const LONGEST_NAME = 300
const TITLE_SEPARATOR = / [-–—·•»:]{1,2} |[|｜]/

function titleOf(document: Document): string {
  const title = allElements(document).find(
    ({ name, parent }) => name === 'title' && !(parent && isTag(parent) && parent.name === 'svg'),
  )
  return title ? visibleText(title).slice(0, LONGEST_NAME) : ''
}

function languageOf(document: Document): string {
  const language = document.children.find(isTag)?.attribs.lang?.slice(0, 2).toLowerCase()
  return language ? shortHash(language) : ''
}

/** The content of such a page need not be read. That of a posting must, since a closed one is still declared. */
function isBeyondDoubt({ kind, name, codes }: Declared, heading: string): boolean {
  if (kind === 'posting' || (kind === 'product' && codes.length === 0)) return false
  return name === '' ? codes.length > 0 : isNamedIn(name, heading)
}

export function readSubject(document: Document): Subject {
  const title = titleOf(document)
  const titleParts = title.split(TITLE_SEPARATOR, 6)
  const headingElement = mainHeadingOf(document, title)
  const heading = headingElement ? visibleText(headingElement).slice(0, LONGEST_NAME) : ''
  const declared = declaredSubject(document, headingElement, `${heading} ${title}`)
  const described = {
    name: joinHashes(wordsOf(declared?.name || (headingElement?.name === 'h1' ? heading : title || heading))),
    title: shortHash(title),
    codes: joinHashes(declared?.codes ?? []),
    language: languageOf(document),
  }
  if (declared && isBeyondDoubt(declared, heading)) return { kind: declared.kind, ...described, notice: null }

  const content = readContent(document, headingElement)
  const kind = kindOf(content, declared, openGraphType(document))
  const notice = findNotice({ document, headingElement, heading, titleParts, content, declared, kind })
  return { kind, ...described, notice }
}
