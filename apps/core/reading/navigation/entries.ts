import type { Element } from 'domhandler'
import { foldSpaces } from '../html/text.ts'
import {
  type Choice,
  choicesOf,
  initialValue,
  isButton,
  isDisabled,
  isTickable,
  selectedValues,
  typeOf,
} from './controls.ts'
import type { Entry } from './encoding.ts'
import type { Form, FormPage } from './forms.ts'
import type { FormRefusal, FormValue } from './navigation.ts'
import { listed, quoted, refused } from './refusals.ts'

/** What each control sends. */
export type Values = Map<Element, string[]>

const PLACEHOLDER = /^(?:|0|-1)$|^-|^(?:please|select|choose|loading)\b/i
const YES = /^(?:true|yes|on|1)$/i
const NO = /^(?:false|no|off|0|)$/i

/** The controls that are not buttons, by name. */
export function fieldsOf(form: Form): Map<string, Element[]> {
  const fields = new Map<string, Element[]>()
  for (const control of form.controls) {
    const { name } = control.attribs
    if (!name || isButton(control)) continue
    if (!fields.has(name)) fields.set(name, [])
    fields.get(name)!.push(control)
  }
  return fields
}

export function initialValues(form: Form, charset: string): Values {
  const values: Values = new Map()
  for (const [name, controls] of fieldsOf(form)) {
    const isChecked = (control: Element): boolean => control.attribs.checked !== undefined
    const radio = controls.findLast((control) => typeOf(control) === 'radio' && isChecked(control))
    const valuesOf = (control: Element): string[] => {
      const type = typeOf(control)
      if (type === 'select') return selectedValues(control)
      if (type === 'hidden' && name.toLowerCase() === '_charset_') return [charset]
      if (!isTickable(control)) return [initialValue(control)]
      return (type === 'radio' ? control === radio : isChecked(control))
        ? [control.attribs.value ?? 'on']
        : []
    }
    for (const control of controls) if (!isDisabled(control)) values.set(control, valuesOf(control))
  }
  return values
}

function findChoice(choices: Choice[], wanted: string): Choice | undefined {
  const loosely = (text: string): string => foldSpaces(text).normalize().toLowerCase()
  const loose = loosely(wanted)
  return (
    choices.find(({ value }) => value === wanted) ??
    choices.find(({ label }) => label !== '' && loosely(label) === loose) ??
    choices.find(({ value }) => loosely(value) === loose)
  )
}

/** A select that a script fills has no option yet, or only one such as "Please choose". */
function isUnfilled(control: Element, choices: Choice[]): boolean {
  if (control.name !== 'select' || choices.length > 1) return false
  return choices.every(
    ({ value, label }) => PLACEHOLDER.test(value) || (label !== '' && PLACEHOLDER.test(label)),
  )
}

function notOffered(name: string, wanted: string, choices: Choice[]): FormRefusal {
  const offered = choices.map(({ value, label }) =>
    label && label !== value ? `${value || '""'} (${label})` : value,
  )
  return refused(
    'form_not_found',
    `The field ${quoted(name)} does not offer ${quoted(wanted)}. It offers: ${listed(offered)}.`,
  )
}

/** A hidden field of the same name as a checkbox stands for "not ticked", and is left as it is. */
function choose(
  page: FormPage,
  values: Values,
  name: string,
  controls: Element[],
  given: FormValue,
): FormRefusal | null {
  const offers = controls.map((control) => ({ control, choices: choicesOf(page, control) }))
  const all = offers.flatMap(({ choices }) => choices)
  const areCheckboxes = controls.every((control) => typeOf(control) === 'checkbox')
  const isSwitch = controls.length === 1 && isTickable(controls[0]!)
  const ticksAll = typeof given === 'boolean' && areCheckboxes
  for (const { control, choices } of offers) {
    values.set(control, ticksAll && given ? choices.map(({ value }) => value) : [])
  }
  for (const wanted of ticksAll ? [] : [given].flat().map(String)) {
    const choice = findChoice(all, wanted) ?? (isSwitch && YES.test(wanted) ? all[0] : undefined)
    const offering = offers.filter(({ control, choices }) =>
      choice ? choices.some(({ value }) => value === choice.value) : isUnfilled(control, choices),
    )
    // Several selects of one name take a value each.
    const offer = offering.find(({ control }) => values.get(control)?.length === 0) ?? offering[0]
    const clears =
      controls.every(isTickable) && (wanted === '' || given === false || (isSwitch && NO.test(wanted)))
    if (offer) values.get(offer.control)?.push(choice?.value ?? wanted)
    else if (!clears) return notOffered(name, wanted, all)
  }
  return null
}

/** Lays `set` over the values. A field that is set is sent even if it is disabled, as a script would enable it. */
export function fillIn(
  page: FormPage,
  form: Form,
  values: Values,
  set: Record<string, FormValue>,
): FormRefusal | null {
  const fields = fieldsOf(form)
  for (const [name, given] of Object.entries(set)) {
    const named = fields.get(name)
    if (!named) {
      const isButtonName = form.controls.some(({ attribs }) => attribs.name === name)
      const advice = isButtonName ? ' That is a button: select it with "click".' : ''
      return refused(
        'form_not_found',
        `The form has no field ${quoted(name)}.${advice} Its fields are: ${listed([...fields.keys()])}.`,
      )
    }
    const choosable = named.filter((control) => control.name === 'select' || isTickable(control))
    const typed = named.filter((control) => !choosable.includes(control))
    if (choosable.length > 0) {
      const refusal = choose(page, values, name, choosable, given)
      if (!refusal) continue
      // A text box beside radio buttons takes any other answer.
      if (typed.every((control) => typeOf(control) === 'hidden')) return refusal
    }
    const texts = [given].flat().map(String)
    const enabled = typed.some((control) => values.has(control))
      ? typed.filter((control) => values.has(control))
      : typed
    enabled.forEach((control, index) =>
      values.set(control, texts.slice(index, index === enabled.length - 1 ? undefined : index + 1)),
    )
  }
  return null
}

function buttonEntries(button: Element): Entry[] {
  const { name = '', value } = button.attribs
  if (typeOf(button) === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0'])
  return name ? [[name, value ?? (button.name === 'input' ? 'Submit' : '')]] : []
}

/** The HTML Standard's entry list, with its line ends made CRLF. */
export function entryList(form: Form, values: Values, submitter: Element | null): Entry[] {
  const entries = form.controls.flatMap((control): Entry[] => {
    if (control === submitter) return buttonEntries(control)
    const { name = '', dirname, dir } = control.attribs
    const own = values.get(control)?.map((value): Entry => [name, value]) ?? []
    const sendsDirection = dirname && own.length > 0 && control.name !== 'select' && !isTickable(control)
    return sendsDirection ? [...own, [dirname, dir?.toLowerCase() === 'rtl' ? 'rtl' : 'ltr']] : own
  })
  const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n')
  return entries.map(([name, value]) => [withCrlf(name), withCrlf(value)])
}
