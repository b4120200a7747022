import { type Document, isTag } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { readContent } from './content.ts'
import { declaredSubject, isNamedIn, openGraphType } from './declared.ts'
import { joinHashes, shortHash, wordsOf } from './hashes.ts'
import { kindOf } from './kind.ts'
import { findNotice } from './notices/find-notice.ts'
import { mainHeadingOf } from './page-parts.ts'
import type { Subject } from './subject.ts'

const LONGEST_NAME = 300
const TITLE_SEPARATOR = / [-–—·•»:]{1,2} |[|｜]/

function titleOf(document: Document): string {
  const title = elementsNamed(document, 'title').find(
    ({ parent }) => !(parent && isTag(parent) && parent.name === 'svg'),
  )
  return title ? visibleText(title).slice(0, LONGEST_NAME) : ''
}

function languageOf(document: Document): string {
  const language = document.children.find(isTag)?.attribs.lang?.slice(0, 2).toLowerCase()
  return language ? shortHash(language) : ''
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
  // Most shop pages end here, without a look at their content.
  if (
    declared?.kind === 'product' &&
    declared.codes.length > 0 &&
    declared.name !== '' &&
    isNamedIn(declared.name, heading)
  )
    return { kind: 'product', ...described, notice: null }

  const content = readContent(document, headingElement)
  const kind = kindOf(content, declared, openGraphType(document))
  const notice = findNotice({ document, headingElement, heading, titleParts, content, declared, kind })
  return { kind, ...described, notice }
}
