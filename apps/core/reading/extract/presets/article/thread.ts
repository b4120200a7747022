import { holds, styleOf, type Box } from './boxes.ts'
import { isClutter, type Layout } from './layout.ts'

/** How many levels above its text a post may begin. */
const POST_DEPTH = 8

function isSignature({ name, element }: Box): boolean {
  return name === 'time' || /author|user-?name|avatar|profile/i.test(element?.attribs.class ?? '')
}

/** The box around the thread that `text` is in: posts of one style, side by side, each with a time or an author. */
export function threadAround(text: Box, { boxes, roles, headline }: Layout): Box | null {
  const textStyle = styleOf(text)
  const mayBePost = (box: Box): boolean => !isClutter(roles.get(box)) && !holds(box, headline)
  const isPost = (box: Box): boolean => {
    const parts = boxes.slice(box.first, box.last + 1)
    return parts.some(isSignature) && parts.some((part) => styleOf(part) === textStyle)
  }
  let post = text
  for (let level = 0; level < POST_DEPTH && post.parent && mayBePost(post); level++, post = post.parent) {
    if (!post.element?.attribs.class) continue
    const style = styleOf(post)
    const alike = post.parent.children.filter((box) => mayBePost(box) && styleOf(box) === style)
    if (alike.length > 1 && isPost(post) && alike.filter(isPost).length > alike.length / 2) return post.parent
  }
  return null
}
