import { hostOf } from '../host-name.ts'
import type { FieldValue } from '../reading/extract/rules.ts'
import { figure } from '../words.ts'
import type { AlertData, AlertedChange, ChannelEvent } from './alert.ts'
import { changesCurrency, isCurrency } from './currency.ts'

/** How one kind of channel takes text. */
export interface TextStyle {
  /** For the title and the body together. */
  maxBytes: number
  /** Makes text that we did not write mention no one and format nothing. */
  text(text: string): string
  url(url: string): string
}

export interface Message {
  title: string
  body: string
  /** To the run's changes, the job or the schedule in the dashboard. */
  link: string | undefined
  isTrouble: boolean
}

const VALUE_CHARACTERS = 80
const TROUBLE_CHARACTERS = 400
const URL_CHARACTERS = 400
const REDIRECT_CHARACTERS = 200
const FIELDS_SHOWN = 5
/** Room for the line that says how much was left out. */
const RESERVED_BYTES = 40

/** Line breaks, other control characters, and the marks that turn the direction of text round. */
const UNPRINTABLE = /[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu

function oneLine(text: string, most: number): string {
  const characters = Array.from(
    text
      .replace(UNPRINTABLE, ' ')
      .trim()
      .slice(0, 2 * most + 2),
  )
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : characters.join('')
}

function shown(value: FieldValue | undefined): string {
  return oneLine([value ?? []].flat().join(', '), VALUE_CHARACTERS) || '(empty)'
}

function percentOf(before: FieldValue, after: FieldValue): string {
  if (typeof before !== 'number' || typeof after !== 'number' || before <= 0) return ''
  const percent = Number((((after - before) / before) * 100).toFixed(1))
  return percent === 0 ? '' : ` (${percent > 0 ? '+' : ''}${percent}%)`
}

/** The fields that the alert names come first, whether or not they changed, and then a new currency. */
function detailsOf({ fields, diff, redirect }: AlertedChange, watched: string[]): string[] {
  const differing = diff.map(({ field }) => field)
  const names = [...new Set([...watched, ...differing.filter(isCurrency), ...differing])]
  const isComparable = !redirect && !changesCurrency(diff)
  const details = names.slice(0, FIELDS_SHOWN).map((name) => {
    const changed = diff.find(({ field }) => field === name)
    const percent = changed && isComparable ? percentOf(changed.before, changed.after) : ''
    const value = changed
      ? `${shown(changed.before)} → ${shown(changed.after)}${percent}`
      : shown(fields[name])
    return `${oneLine(name, VALUE_CHARACTERS)}: ${value}`
  })
  return names.length > FIELDS_SHOWN
    ? [...details, `and ${names.length - FIELDS_SHOWN} more fields`]
    : details
}

function redirectOf({ redirect, pageUrl, kind }: AlertedChange): string[] {
  if (!redirect) return []
  const hasEnded = redirect.to === pageUrl
  const place = oneLine(hasEnded ? redirect.from : redirect.to, REDIRECT_CHARACTERS)
  const fact = `The page ${hasEnded ? 'no longer' : 'now'} redirects to ${place}`
  if (kind === 'gone') return [fact]
  return [fact, `So ${hasEnded ? 'the old' : 'these'} values may be those of something else.`]
}

/** An item of a listing may have a link of its own. One that leads off its site is not passed on. */
function linkOf({ fields, host, pageUrl }: AlertedChange): string {
  const own = URL.parse(String(fields.url ?? fields.link))
  return own && /^https?:$/.test(own.protocol) && hostOf(own) === host
    ? own.origin + own.pathname + own.search
    : pageUrl
}

function entryOf(change: AlertedChange, watched: string[], style: TextStyle): string {
  const { fields, key, host, kind } = change
  const link = linkOf(change)
  const label = shown(fields.name ?? fields.title ?? key ?? host)
  const fieldsToShow = watched.length === 0 && kind === 'new' && fields.price != null ? ['price'] : watched
  const lines = [
    style.text(kind === 'changed' ? label : `${label} (${kind})`),
    ...[...detailsOf(change, fieldsToShow), ...redirectOf(change)].map((detail) => style.text(detail)),
    link.length > URL_CHARACTERS ? style.text(host) : style.url(link),
  ]
  return `• ${lines.join('\n  ')}`
}

function* entriesOf({ when, changes, trouble }: AlertData, style: TextStyle): Generator<string> {
  const watched = when.flatMap(({ field }) => field ?? [])
  for (const { message } of trouble) yield `• ${style.text(oneLine(message, TROUBLE_CHARACTERS))}`
  for (const change of changes) yield entryOf(change, watched, style)
}

function titleOf({ alert, series, name, count, trouble }: AlertData): string {
  const [what, number] = trouble.length > 0 ? ['problem', trouble.length] : ['change', count]
  const found = `${figure(number)} ${what}${number === 1 ? '' : 's'}`
  return `${oneLine(alert, VALUE_CHARACTERS)}: ${found} in ${oneLine(name ?? series, VALUE_CHARACTERS)}`
}

function screenOf({ jobId, scheduleId, count }: AlertData): string {
  if (!jobId) return `schedules/${scheduleId}`
  return count > 0 ? `jobs/${jobId}/changes` : `jobs/${jobId}`
}

function alertMessage(data: AlertData, style: TextStyle, publicUrl: string | undefined): Message {
  const title = style.text(titleOf(data))
  const link = publicUrl && `${publicUrl}/#/${screenOf(data)}`
  const lines: string[] = []
  let room = style.maxBytes - RESERVED_BYTES - Buffer.byteLength(title + (link ?? ''))
  for (const entry of entriesOf(data, style)) {
    const bytes = Buffer.byteLength(entry) + 1
    if (bytes > room) continue
    room -= bytes
    lines.push(entry)
  }
  const more = data.count + data.trouble.length - lines.length
  if (more > 0) lines.push(`${figure(more)} more not shown.`)
  if (link) lines.push('', link)
  return { title, body: lines.join('\n'), link, isTrouble: data.trouble.length > 0 }
}

/** An event in words, with as many of its changes as the channel has room for. */
export function messageOf(event: ChannelEvent, style: TextStyle, publicUrl: string | undefined): Message {
  if (event.type === 'alert') return alertMessage(event.data, style, publicUrl)
  const body = `The channel ${style.text(event.data.channel)} works. Its alerts will arrive here.`
  return { title: 'A test from Treadlight', body, link: publicUrl, isTrouble: false }
}
