import { isTag, type Document, type Element } from 'domhandler'
import { neighbour } from '../../html/elements.ts'
import { visibleText } from '../../html/text.ts'
import { selectorAdapter } from '../../html/selector-adapter.ts'
import { cssString } from '../../navigation/selectors.ts'
import { ancestorsOf, isPageRoot } from '../../subject/page-parts.ts'
import { hooksOf, isGeneral, tagOf, TELLING, type Hook } from './hooks.ts'
import { likeness } from './meaning.ts'

export interface Selector extends Hook {
  isPositional?: boolean
}

const MOST_ANCESTORS = 8
const LONGEST_LABEL = 40
const LABEL_TAGS = new Set(['dt', 'th', 'label'])
/** Such a text is a value, and another page has another. */
const AVAILABILITY = /\b(?:(?:in|out of) stock|sold out|(?:un)?available)\b/i
/** In these scripts no space sets a word apart from the next. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u

/** A table of details has each label once. A first cell that repeats is a value, such as "today". */
function repeatsInNextRow(cell: Element, text: string): boolean {
  const row = cell.parent
  if (!row || !isTag(row) || row.name !== 'tr') return false
  return [neighbour(row, 'prev'), neighbour(row, 'next')].some((other) => {
    const first = other && isTag(other) && other.children.find(isTag)
    return first && visibleText(first) === text
  })
}

/** The element before this one, where it reads as its label. */
export function labelOf(element: Element, field: string): { element: Element; text: string } | null {
  const before = neighbour(element, 'prev')
  if (element.name === 'script' || !before || !isTag(before) || before.children.length > 5) return null
  const text = visibleText(before)
  if (text.length > LONGEST_LABEL || !/\p{L}/u.test(text) || /\d{3}|\p{Sc}/u.test(text)) return null
  if (repeatsInNextRow(before, text)) return null
  const isFirstCell = before.name === 'td' && !neighbour(before, 'prev')
  const seemsLabel =
    /label|key|term/i.test(before.attribs.class ?? '') ||
    (likeness(field, text) === 1 && text.split(' ').length <= 3 && before.name !== 'h1')
  const isLabel =
    LABEL_TAGS.has(before.name) ||
    isFirstCell ||
    /[:：]$/.test(text) ||
    (seemsLabel && !AVAILABILITY.test(text))
  return isLabel ? { element: before, text: text.replace(/\s*[:：]$/, '') } : null
}

function labelHooks(element: Element, field: string, own: string[]): Hook[] {
  const label = labelOf(element, field)
  if (!label || !isGeneral(label.text, own)) return []
  const tag = tagOf(label.element)
  // `:contains` sees white space as it was written, so a label that spans lines goes by its longest word.
  const written = selectorAdapter.getText(label.element)
  const longest = label.text.split(' ').reduce((best, word) => (word.length > best.length ? word : best))
  const text = written.includes(label.text) ? label.text : longest
  // No selector compares a whole text. The nearest is to refuse a further word on either side.
  const longer = [` ${text}`, `${text} `].filter((one) => !written.includes(one))
  const refused = longer.map((one) => `:not(:contains(${cssString(one)}))`).join('')
  return [
    {
      css: `${tag}:contains(${cssString(text)})${refused} + ${tagOf(element)}`,
      score: (tag === 'div' ? 58 : 68) - (text === label.text ? 0 : 8),
      isLoose: longer.length < 2 || UNSPACED.test(text),
    },
  ]
}

/** One entry of a listing seldom has two headings of a rank. */
function headingHooks({ name }: Element, root: Document | Element): Hook[] {
  return isTag(root) && /^h[2-6]$/.test(name) ? [{ css: name, score: 55 }] : []
}

function stepTo(element: Element): string {
  const alike = element.parent?.children.filter((node) => isTag(node) && node.name === element.name) ?? []
  return tagOf(element) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '')
}

/** Selectors that match the element inside `root`, the most promising first. They may match others too. */
export function selectorsOf(
  element: Element,
  root: Document | Element,
  field: string,
  own: string[],
): Selector[] {
  if (element === root) return [{ css: ':scope', score: 60 }]
  const bestHooks = (one: Element, most: number): Hook[] =>
    [...hooksOf(one, own), ...labelHooks(one, field, own), ...headingHooks(one, root)]
      .map((hook) => ({ ...hook, score: hook.score + 8 * likeness(field, hook.css) }))
      .toSorted((a, b) => b.score - a.score)
      .slice(0, most)
  const tag = tagOf(element)
  const simple = bestHooks(element, 5)
  const [first, second] = simple.filter(({ css }) => /^[.[]/.test(css))
  const selectors: Selector[] = [...simple]
  if (first) selectors.push({ css: tag + first.css, score: first.score - 2 })
  if (first && second) selectors.push({ css: first.css + second.css, score: second.score - 2 })

  const ancestors = ancestorsOf(element)
  const inside = isTag(root) ? ancestors.slice(0, ancestors.indexOf(root)) : ancestors
  let path = stepTo(element)
  for (const [level, ancestor] of inside.entries()) {
    const anchors = level < MOST_ANCESTORS && !isPageRoot(ancestor) ? bestHooks(ancestor, 2) : []
    for (const anchor of anchors) {
      for (const hook of simple) {
        const { css, score } = hook
        const isLoose = hook.isLoose || anchor.isLoose
        // One telling part is enough, but of two the weaker can still break.
        const both = 0.7 * Math.max(score, anchor.score) + 0.3 * Math.min(score, anchor.score) - 4 - level
        const joined = score < TELLING ? both - 2 * level : Math.min(both, score - 3)
        if (css !== anchor.css) selectors.push({ css: `${anchor.css} ${css}`, score: joined, isLoose })
        if (level === 0) selectors.push({ css: `${anchor.css} > ${css}`, score: joined - 1, isLoose })
      }
      if (anchor.score >= TELLING)
        selectors.push({ css: `${anchor.css} > ${path}`, score: 14 - level, isPositional: true })
    }
    path = `${stepTo(ancestor)} > ${path}`
  }
  selectors.push({ css: isTag(root) ? `:scope > ${path}` : path, score: 0, isPositional: true })
  return selectors.toSorted((a, b) => b.score - a.score)
}
