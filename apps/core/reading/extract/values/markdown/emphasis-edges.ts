import type { PhrasingContent } from 'mdast'

const STARTS_WITH_WORD = /^[\p{L}\p{N}]/u
const ENDS_WITH_WORD = /[\p{L}\p{N}]$/u
const ONLY_SIGNS = /^[\p{P}\p{S}]{1,8}$/u
const LEADING_SIGNS = /^[\p{P}\p{S} ]{1,8}(?=[\p{L}\p{N}])/u
const TRAILING_SIGNS = /(?<=[\p{L}\p{N}])[\p{P}\p{S} ]{1,8}$/u

/** `**$**24` is not bold either, and there is no word to leave inside, so the emphasis goes. */
function unwrapSigns(nodes: PhrasingContent[]): void {
  let length = 0
  // Kept apart, since reading the end of a growing text would copy it each time.
  let tail = ''
  for (const [index, node] of nodes.entries()) {
    const [before, after] = [nodes[length - 1], nodes[index + 1]]
    const [sign, second] = node.type === 'strong' || node.type === 'emphasis' ? node.children : []
    const isUnwrapped =
      sign?.type === 'text' &&
      !second &&
      ONLY_SIGNS.test(sign.value) &&
      (ENDS_WITH_WORD.test(tail) || (after?.type === 'text' && STARTS_WITH_WORD.test(after.value)))
    const next = isUnwrapped ? sign : node
    tail = next.type === 'text' ? next.value.slice(-2) : ''
    // Texts are escaped one by one, so a `1` and a `.` must become one.
    if (next.type === 'text' && before?.type === 'text') before.value += next.value
    else nodes[length++] = next
  }
  nodes.length = length
}

/**
 * `**Note:**text` is not bold in Markdown, and `**Note**:text` is. Left alone, the writer would spell the next letter
 * as a character reference, which breaks that word for a search. Chinese and Japanese meet this in most sentences.
 */
export function moveSignsOutOfEmphasis(nodes: PhrasingContent[]): void {
  unwrapSigns(nodes)
  nodes.forEach((node, index) => {
    if (!('children' in node)) return
    moveSignsOutOfEmphasis(node.children)
    if (node.type === 'link') return
    const [before, first, last, after] = [
      nodes[index - 1],
      node.children[0],
      node.children.at(-1),
      nodes[index + 1],
    ]
    if (before?.type === 'text' && first?.type === 'text' && ENDS_WITH_WORD.test(before.value.slice(-2))) {
      const signs = LEADING_SIGNS.exec(first.value)?.[0] ?? ''
      before.value += signs
      first.value = first.value.slice(signs.length)
    }
    if (after?.type === 'text' && last?.type === 'text' && STARTS_WITH_WORD.test(after.value)) {
      const signs = TRAILING_SIGNS.exec(last.value.slice(-20))?.[0] ?? ''
      after.value = signs + after.value
      last.value = last.value.slice(0, last.value.length - signs.length)
    }
  })
}
