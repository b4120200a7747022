import { type Tag, tagNamed } from './tags.ts'

interface Entry {
  spelling: string
  tag: Tag
}

const SLOTS = 4096
const MAX_CACHED_LENGTH = 64
const cache = Array.from<Entry | undefined>({ length: SLOTS })

export function spells(text: string, start: number, spelling: string): boolean {
  for (let index = 0; index < spelling.length; index++) {
    if (text.charCodeAt(start + index) !== spelling.charCodeAt(index)) return false
  }
  return true
}

function lookUp(spelling: string): Tag {
  return tagNamed(spelling.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()))
}

/** The name of a tag or an attribute, without making a string each time that it comes. */
export function nameAt(text: string, start: number, end: number, hash: number): Tag {
  const entry = cache[hash & (SLOTS - 1)]
  if (entry?.spelling.length === end - start && spells(text, start, entry.spelling)) return entry.tag
  if (end - start > MAX_CACHED_LENGTH) return lookUp(text.slice(start, end))
  // A slice would keep its whole page in memory for as long as it is cached.
  const spelling = text.slice(start, end).split('').join('')
  const tag = lookUp(spelling)
  cache[hash & (SLOTS - 1)] = { spelling, tag }
  return tag
}
