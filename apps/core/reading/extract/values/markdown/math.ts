import { isTag, type Element } from 'domhandler'
import { neighbour } from '../../../html/elements.ts'
import { isNamed, names, soleText } from './elements.ts'

export interface Formula {
  tex: string
  isBlock: boolean
}

const ANNOTATIONS = names('annotation annotation-xml mphantom')
const DRAWN_COPY = /(?:^|\s)(?:katex-html|MathJax_Preview)(?:\s|$)/
const SCRIPT_POSITIONS = new Map<string, ('sup' | 'sub')[]>([
  ['msup', ['sup']],
  ['mover', ['sup']],
  ['msub', ['sub']],
  ['munder', ['sub']],
  ['msubsup', ['sub', 'sup']],
  ['munderover', ['sub', 'sup']],
])

/** The TeX source that MathML or MathJax's markup carries. */
export function formulaOf({ name, attribs, children }: Element): Formula | null {
  if (name === 'script' && attribs.type?.startsWith('math/tex'))
    return { tex: soleText(children[0]), isBlock: attribs.type.includes('display') }
  if (name !== 'math') return null
  const annotation = children
    .find((child) => isNamed(child, 'semantics'))
    ?.children.find((child) => isNamed(child, 'annotation') && /tex/i.test(child.attribs.encoding ?? ''))
  const tex = soleText(annotation) || attribs.alttext?.trim()
  return tex ? { tex, isBlock: attribs.display === 'block' } : null
}

/** A second form of a formula that is also given otherwise. */
export function isCopyOfFormula({ name, attribs, prev }: Element): boolean {
  if (ANNOTATIONS.has(name)) return true
  if (name !== 'span' || !attribs.class || !DRAWN_COPY.test(attribs.class)) return false
  // KaTeX can be set to write no MathML before its drawing.
  return prev !== null || !attribs.class.includes('katex')
}

/** Whether MathML raises or lowers this element, which follows from its place in its parent. */
export function scriptPosition(element: Element): 'sup' | 'sub' | undefined {
  const { parent } = element
  const positions = parent && isTag(parent) && SCRIPT_POSITIONS.get(parent.name)
  const previous = positions && neighbour(element, 'prev')
  return previous ? positions[neighbour(previous, 'prev') ? 1 : 0] : undefined
}

/** The text before and after a part of MathML that has no TeX, so that a half does not read as 12. */
export function signsAround(element: Element): [before: string, after: string] | null {
  const { name, parent } = element
  if (isNamed(parent, 'mfrac') || isNamed(parent, 'mroot')) {
    const isFirst = !neighbour(element, 'prev')
    const [open, close] = soleText(element)
      ? [name === 'msqrt' ? '√' : '', '']
      : [name === 'msqrt' ? '√(' : '(', ')']
    if (parent.name === 'mroot' && !isFirst) return [`^(1/${open}`, `${close})`]
    return [isFirst ? open : `/${open}`, close]
  }
  if (name === 'msqrt') return ['√(', ')']
  return name === 'mfrac' || name === 'mfenced' ? ['(', ')'] : null
}
