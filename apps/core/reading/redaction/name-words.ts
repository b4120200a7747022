/** Words that tell a person's name from what else stands in its place. */

function setOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/))
}

const LEGAL_FORM =
  /[ ,](?:[Ii]nc|INC|[Ll]td|LTD|Limited|LLC|LLP|[Pp]lc|PLC|Corp|Co|GmbH|AG|SE|KG|e\.V|S\.A|SAS|SARL|S\.L|S\.r\.l|S\.p\.A|B\.V|BV|N\.V|AB|A\/S|ApS|Oy|s\.r\.o|z o\.o)\.?$|^ООО |株式会社|有限公司/

const ORGANISATION = setOf(`
  agency association associates bureau company corporation council department foundation group institute magazine
  media ministry network news newsroom office publishing publishers society studio studios university shop store
  team staff editorial editors redaktion redactie rédaction redacción redazione redação редакция verlag associated
  authority board city college commission committee county government hospital library museum school services
  daily gazette herald journal press times tribune
`)

/** A name with one of these in it stands for nobody in particular. */
const NOBODY = setOf(`
  admin administrator anon anonymous author buyer client contributor correspondent customer editor guest member name
  owner purchaser reader reporter reviewer shopper unknown user verified visitor webmaster writer null undefined none
  anonym gast kunde käufer anonyme acheteur anónimo anônimo anonimo cliente usuario utente anoniem klant klient
  аноним гость покупатель пользователь 匿名 익명
`)

/** What shops say of their goods. A name made only of these could be a colour or a label as well. */
const ORDINARY = setOf(`
  amber black blue brown coral cream dark forest gold gray green grey ivory jade light lime mint navy olive orange
  pearl pink purple red rose royal ruby sage sand silver sky slate stone violet white wood yellow
  add available best big buy cart day delivery extra fast free full good great happy high home in large low medium
  more new nice now of on one order out part pre price product quality read remote sale shipping size small sold star stock
  the time to top very
`)

const LEAD = /^(?:(?:posted|written|reviewed|words) )?(?:by|von|par|por|door)(?::? |:?$)/i
/** What follows is a title, a place or an employer. */
const AFTER_NAME = /,| [|/(–—-]| (?:for|at|from|[Ss]taff(?= [Ww]riter| [Rr]eporter)) /
const TITLE = /^(?:(?:Dr|Prof|Mr|Mr?s)\.? )+/

export function folded(name: string): string {
  return name
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .replace(/^[^\p{L}\p{N}]{1,9}|[^\p{L}\p{M}\p{N}]{1,9}$/gu, '')
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
}

export function withoutLead(byline: string): string {
  return byline.replace(LEAD, '')
}

/** The byline itself, and each name at its start. */
export function namesIn(byline: string): string[] {
  const whole = withoutLead(byline)
  const names = whole.split(AFTER_NAME, 1)[0]!.split(/ (?:and|und|et|&) /)
  return [whole, ...names.map((name) => name.replace(TITLE, ''))]
}

export function soundsLikeOrganisation(byline: string): boolean {
  const [start = ''] = byline.split(AFTER_NAME, 1)
  // The comma of "Kettle Works, Inc." does not end the name.
  if (LEGAL_FORM.test(start) || (/^[^,]*, \S+$/.test(byline) && LEGAL_FORM.test(byline))) return true
  return wordsOf(start).some((word) => ORGANISATION.has(word))
}

export function isNobody(name: string): boolean {
  return !/\p{L}/u.test(name) || wordsOf(name).some((word) => NOBODY.has(word))
}

/** Whether it can be taken for a person's name wherever it stands. */
export function isDistinct(name: string): boolean {
  const words = wordsOf(name)
  if (!name.includes(' ') || words.length > 6 || /[^\p{L}\p{M} .,'-]/u.test(name)) return false
  return words.some((word) => !ORDINARY.has(word) && (word.length > 1 || /\p{Lo}/u.test(word)))
}
