import { giveUp } from './give-up.ts'

const END_TAGS = new Map<string, RegExp>()
const SCRIPT_MARKS = /<!--|-->|<\/?script[\t\n\f />]/gi

/** After `<!--`, a `<script>` in a script hides the next `</script>` (HTML §13.2.5.18–31). */
function escapedScriptEnd(text: string, start: number): number {
  let state: 'plain' | 'escaped' | 'hidden' = 'plain'
  SCRIPT_MARKS.lastIndex = start
  for (let mark = SCRIPT_MARKS.exec(text); mark; mark = SCRIPT_MARKS.exec(text)) {
    if (mark[0] === '<!--') {
      if (state === 'plain') state = 'escaped'
      SCRIPT_MARKS.lastIndex -= 2
    } else if (mark[0] === '-->') {
      state = 'plain'
    } else if (mark[0][1] !== '/') {
      if (state === 'escaped') state = 'hidden'
    } else if (state === 'hidden') {
      state = 'escaped'
    } else {
      return mark.index
    }
  }
  return giveUp()
}

/** Where the end tag of a `<script>`, `<style>`, `<title>` or the like starts. */
export function rawTextEnd(text: string, start: number, name: string): number {
  let endTag = END_TAGS.get(name)
  if (!endTag) {
    endTag = new RegExp(`</${name}[\\t\\n\\f />]`, 'gi')
    END_TAGS.set(name, endTag)
  }
  endTag.lastIndex = start
  if (!endTag.test(text)) giveUp()
  const end = endTag.lastIndex - name.length - 3
  return name === 'script' && text.slice(start, end).includes('<!--') ? escapedScriptEnd(text, start) : end
}
