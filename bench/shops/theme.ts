import { icons, scriptEnds, stateEntries, styles } from './assets.ts'
import { diceFor, repeated, type Dice } from './dice.ts'
import { profileOf, type Profile } from './profile.ts'
import { title, widened, words } from './words.ts'

/** What all pages of one shop share. */
export interface Theme {
  host: number
  profile: Profile
  domain: string
  styles: string
  scriptEnds: string[]
  state: string
  header: string
  footer: string
  /** Starts a line of markup. */
  line: string
  text(dice: Dice, count: number): string
  panel(dice: Dice): string
}

const SLOPPY = [
  '<ul><li>One<li>Two</ul>',
  '<table><tr><td>One<td>Two</table>',
  '<p>One<div>Two</div></p>',
  '<div>One</span></div>',
  '<div><span class=spacer />One</div>',
  '<div><p><b>One</p><p>Two</b></p></div>',
]
const MISNESTED = '<b><p>One</b>Two</p>'

/** The number is from the range that the UK keeps for fiction. */
export function contactsOf(host: number): { email: string; phone: string } {
  return { email: `care@shop${host}.example`, phone: `+44 20 7946 0${String(host % 1000).padStart(3, '0')}` }
}

function contactLinks(host: number, { hasEmail, hasPhone }: Profile): string {
  const { email, phone } = contactsOf(host)
  return (
    (hasEmail ? `<a href="mailto:${email}">${email}</a>` : '') +
    (hasPhone ? `<a href="tel:${phone.replaceAll(' ', '')}">${phone}</a><p>Phone: ${phone}</p>` : '')
  )
}

export function themeOf(host: number): Theme {
  const [profile, domain, dice] = [profileOf(host), `shop${host}.example`, diceFor('theme', host)]
  const line = profile.indent > 0 ? `\n${' '.repeat(profile.indent)}` : ''
  const classes = Array.from({ length: 100 + 2 * profile.styleKb }, () => words(dice, 2, '-'))
  const classLists = Array.from({ length: 150 }, () =>
    repeated(1 + dice.below(3), () => dice.common(classes), ' '),
  )
  const text = (own: Dice, count: number): string =>
    profile.hasWideText ? widened(words(own, count)) : words(own, count)

  function panel(own: Dice): string {
    const open = (name: string, rest = ''): string => `<${name} class="${own.common(classLists)}"${rest}>`
    const id = words(own, 2, '-')
    const tracking = own.below(3) === 0 ? `{&quot;event&quot;:&quot;${id}&quot;}` : id
    return [
      open('div', ` data-track="${tracking}"`),
      `${open('div', ' role="group" aria-hidden="false"')}${open('h3')}${text(own, 2)}</h3>`,
      `${open('div')}${open('p')}${text(own, own.below(16))}</p></div>`,
      `${open('label', ` for="${id}"`)}<input type="checkbox" id="${id}" name="${id}">`,
      `${open('span')}${text(own, 2)}</span></label>`,
      `${open('button', ' type="button"')}${open('i')}</i><span>${text(own, 1)}</span></button>`,
      '</div>',
      '</div>',
    ].reduce((markup, part) => markup + line + part, '')
  }

  function menu(): string {
    const section = `https://${domain}/${words(dice, 2, '/')}`
    const link = (): string => {
      const label = words(dice, 2)
      return (
        `${line}<li class="${classLists[0]} level-2">${line}<a class="${classLists[1]}" ` +
        `href="${section}/${label.replace(' ', '-')}" data-track="menu|${label}">` +
        `<span>${profile.hasWideText ? widened(label) : label}</span></a>${line}</li>`
      )
    }
    return `${line}<div class="submenu"><b>${title(dice, 1)}</b><ul>${repeated(10, link)}</ul></div>`
  }

  const mistakes =
    (profile.isSloppy ? dice.pick(SLOPPY) + dice.pick(SLOPPY) : '') + (profile.isMisnested ? MISNESTED : '')
  return {
    host,
    profile,
    domain,
    line,
    text,
    panel,
    styles: styles(dice, profile.styleKb, classes),
    scriptEnds: scriptEnds(dice, profile.scriptKb, profile.scripts, domain),
    state: stateEntries(dice, profile.stateKb / 2, domain),
    header:
      `<header><a href="/basket">Basket</a>${icons(dice, profile.svgKb)}` +
      `<nav>${repeated(profile.menuLinks / 10, menu)}</nav></header>`,
    footer:
      `<footer>${repeated(profile.panels / 2, () => panel(dice))}${mistakes}` +
      `${contactLinks(host, profile)}<p>© Shop ${host} – ${text(dice, 6)}™</p></footer>`,
  }
}
