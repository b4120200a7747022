import { unescape } from 'node:querystring'
import type { Element } from 'domhandler'
import { isSubmitButton } from './controls.ts'

export const EVENT_TARGET = '__EVENTTARGET'
export const EVENT_ARGUMENT = '__EVENTARGUMENT'

/** What ASP.NET's script does when an element is clicked. */
export interface Postback {
  /** The values of its two hidden fields. Null where the script leaves the sending to a submit button. */
  event: { target: string; argument: string } | null
  /** Another page to post to. */
  action: string | undefined
  /** The element is a submit button whose own name is sent too. */
  sendsButton: boolean
}

const MAX_SCRIPT = 10_000
const LITERAL = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|true|false|null`
const CALL = new RegExp(
  String.raw`(__doPostBack|WebForm_PostBackOptions)\s*\(\s*((?:(?:${LITERAL})\s*(?:,\s*)?)+)\)`,
)
const DELAYED = new RegExp(String.raw`setTimeout\s*\(\s*(${LITERAL})`)

function valueOf(literal: string): string {
  if (!/^['"]/.test(literal)) return literal === 'null' ? '' : literal
  return literal
    .slice(1, -1)
    .replace(
      /\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gi,
      (_, long?: string, short?: string, char?: string) =>
        char ?? String.fromCharCode(parseInt(long ?? short ?? '', 16)),
    )
}

/** The code of a `javascript:` link, or null for another link. */
export function hrefScript({ attribs: { href = '' } }: Element): string | null {
  return /^\s*javascript:/i.test(href) ? unescape(href.slice(href.indexOf(':') + 1, MAX_SCRIPT)) : null
}

export function postbackOf(element: Element): Postback | null {
  const script = `${element.attribs.onclick?.slice(0, MAX_SCRIPT) ?? ''};${hrefScript(element) ?? ''}`
  const call = CALL.exec(script) ?? CALL.exec(valueOf(DELAYED.exec(script)?.[1] ?? ''))
  if (!call) return null
  const literals = call[2]!.match(new RegExp(LITERAL, 'g')) ?? []
  const [target = '', argument = '', , , action, , submits] = literals.map(valueOf)
  const isButton = isSubmitButton(element)
  const leavesItToButton = isButton && call[1] !== '__doPostBack' && submits !== 'true'
  const stopsButton = /disabled\s*=\s*true/.test(script) || /return\s+false/.test(script.slice(call.index))
  return {
    event: leavesItToButton ? null : { target, argument },
    action: action || undefined,
    sendsButton: leavesItToButton || (isButton && !stopsButton),
  }
}
