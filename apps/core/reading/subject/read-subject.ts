import type { Document } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { joinHashes, wordsOf } from './hashes.ts'
import type { Subject } from './subject.ts'

export function readSubject(document: Document): Subject {
  const heading = elementsNamed(document, 'h1')[0]
  const name = joinHashes(wordsOf(heading ? visibleText(heading) : ''))
  return { kind: 'other', name, title: '', codes: '', language: '', notice: null }
}
