import type { Document, Element } from 'domhandler'
import type { Page } from '../page.ts'
import { readBlocks } from './markdown/blocks.ts'
import { writeMarkdown } from './markdown/write.ts'

/** What a reader sees under `root`, without the `omitted` elements, as GitHub Flavored Markdown. */
export function toMarkdown(
  root: Element | Document,
  page: Pick<Page, 'baseUrl' | 'warn'>,
  omitted?: ReadonlySet<Element>,
): string {
  const warnings = new Set<string>()
  const blocks = readBlocks(root, {
    baseUrl: page.baseUrl,
    isOmitted: (element) => omitted?.has(element) ?? false,
    warn: (message) => warnings.add(message),
  })
  for (const message of warnings) page.warn({ code: 'cut_value', message })
  return writeMarkdown(blocks)
}
