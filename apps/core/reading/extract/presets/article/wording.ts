/** Phrases that give away a line as the site's and not the author's. */

const POINTERS = [
  'read (?:more|also|next)|(?:also|must) (?:read|see)|see (?:also|more)|related(?: \\w+)?|more|read|watch',
  'don.t miss|recommended|lesen sie auch|mehr zum thema|(?:à )?lire aussi|lee también|leia (?:também|mais)',
  'leggi anche|lees ook|baca juga|читайте также|関連記事|相关阅读',
]
const LABELS = [
  'ad|advert|advertisement|advertising|sponsored|anzeige|werbung|publicidade?|publicité|pubblicità|iklan',
  'реклама|广告|広告|(?:story|article) continues(?: \\w+){0,3}|continue reading(?: \\w+){0,3}',
  'share(?: this)?(?: article| story| post| on \\w+)?|like this|loading',
]
const APPEALS = [
  'follow (?:\\S+ ){1,4}on (?:twitter|facebook|instagram|x)\\b|(?:sign up|subscribe) (?:for|to) .{0,40}newsletter',
  '(?:can|may) be reached at|all rights reserved|^\\W*(?:tags|tagged|filed under)\\s?:',
]

/** A reading time, a count of reactions, a date, a time of day, or a picture's place in a gallery. */
const COUNTER = /\bmin|\bago\b|comment|view|share|like|\b(?:19|20)\d\d\b|\d:\d\d|^[^\p{L}\p{Sc}]*$|\d of \d/iu

const POINTER = new RegExp(`^\\P{L}{0,5}(?:${POINTERS.join('|')})\\s?[:：>»|–—]`, 'iu')
const LABEL = new RegExp(`^[^\\p{L}\\d]*(?:${LABELS.join('|')})[^\\p{L}\\d]*$`, 'iu')
const APPEAL = new RegExp(APPEALS.join('|'), 'iu')

/** It begins as "Read more:" does. */
export function isPointer(line: string): boolean {
  return POINTER.test(line)
}

/** It is all that is left of an advertisement or a button. */
export function isLabel(line: string): boolean {
  return LABEL.test(line)
}

/** It has a number that is not one of those which sites show around every story. */
export function hasFigure(line: string): boolean {
  return /\d/.test(line) && !COUNTER.test(line)
}

/** It asks the reader to follow, subscribe or write, or is another of a site's closing notes. */
export function isAppeal(line: string): boolean {
  return APPEAL.test(line)
}
