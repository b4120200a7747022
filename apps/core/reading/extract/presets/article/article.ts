import type { Page } from '../../page.ts'
import type { FieldRecord } from '../../rules.ts'
import { toMarkdown } from '../../values/markdown.ts'

export function readArticle(page: Page): FieldRecord {
  return {
    title: page.title() || null,
    published: null,
    language: page.locale(),
    markdown: (page.root && toMarkdown(page.root, page)) || null,
  }
}
