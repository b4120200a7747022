import { html, typed } from '../support/site.ts'

export const js = (source: string) => typed('text/javascript', source)

/** A page whose script may `await`, and calls `show(text)` to put its finding in an <output>. */
export const running = (script: string, markup = '') =>
  html(`<h1>Practice</h1>${markup}<script type="module">
    const show = (text) => document.body.append(Object.assign(document.createElement('output'), { textContent: text }))
    ;${script}</script>`)

export const SHOWN = { fields: { shown: { css: 'output' } } }

/** What a page showed, or else why it was not fetched. */
export const shownBy = (page: any): string =>
  page.reason ? `${page.reason.code}: ${page.reason.message}` : page.records[0].shown

/** The source of an expression that fetches text, or gives 'denied'. */
export const read = (url: string, options = {}) =>
  `await fetch('${url}', ${JSON.stringify(options)}).then((reply) => reply.text(), () => 'denied')`
