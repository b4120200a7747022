import { piecesOf, repeated, type Dice } from './dice.ts'
import { title, words } from './words.ts'

// The parts of a page that are no HTML: styles, scripts, icons and a framework's state.

export function styles(dice: Dice, kb: number, classes: string[]): string {
  const declarations = Array.from({ length: 400 }, () =>
    dice.pick([
      `${dice.pick(['margin', 'padding-left', 'max-width', 'font-size', 'border-radius'])}:${dice.below(64)}px`,
      `${dice.pick(['color', 'background-color', 'border-color'])}:#${dice.below(2 ** 24).toString(16)}`,
      `display:${dice.pick(['none', 'block', 'inline-block', 'flex'])}`,
      `transition:opacity .${dice.below(9)}s ease-in-out`,
    ]),
  )
  const rule = (): string => {
    const selector = repeated(1 + dice.below(3), () => `.${dice.pick(classes)}`, ' ')
    const text = `${selector}{${repeated(1 + dice.below(5), () => dice.common(declarations), ';')}}`
    return dice.below(15) === 0 ? `@media (min-width:${dice.pick([480, 768, 1200])}px){${text}}` : text
  }
  const image = `.logo{background:url(data:image/png;base64,${dice.token(kb * 40)})}`
  return `<style>${image}${piecesOf(kb * 0.96, rule).join('')}</style>`
}

function statement(dice: Dice, domain: string): string {
  const [one, other, count] = [words(dice, 1), words(dice, 2, '_'), dice.below(2000)]
  return dice.pick([
    `function ${one}(e,t){return e&&e.${other}?t.call(this,e):void 0}`,
    `for(var n=0;n<e.${one}.length;n++){t.${other}+=e.${one}[n]+${count}}`,
    `document.querySelector(".${one}").addEventListener("click",function(e){window.${other}(e.target)});`,
    `var ${one}={url:"https://cdn.${domain}/${other}.js?v=${dice.token(8)}",timeout:${count}};`,
    `if("undefined"!=typeof ${one}&&!/^\\d+$/.test(t))throw new Error("${words(dice, 4)}");`,
  ])
}

/** Each lacks its start, `<script`, so that the page can add the day's nonce. */
export function scriptEnds(dice: Dice, kb: number, count: number, domain: string): string[] {
  return Array.from({ length: count }, (_, at) => {
    if (at % 2 === 1)
      return ` async src="https://cdn.${domain}/js/${words(dice, 2, '-')}.${dice.token(8)}.js"></script>`
    const size = at === 0 ? kb * 0.7 : (kb * 0.6) / count
    return `>${piecesOf(size, () => statement(dice, domain)).join('')}</script>`
  })
}

export function icons(dice: Dice, kb: number): string {
  const point = (): string => `${dice.below(24)}.${dice.below(100)}`
  const curve = (): string => dice.pick(['c', 'l', 'h-', 's']) + repeated(4, point, dice.pick([' ', '-']))
  const paths = Array.from({ length: kb / 2 + 1 }, () => `M${repeated(8 + dice.below(40), curve)}z`)
  const icon = (): string =>
    `<svg class="icon" viewBox="0 0 24 24"><g fill="none"><path d="${dice.pick(paths)}"/></g></svg>`
  return piecesOf(kb, icon).join('')
}

/** The members of a JSON array. */
export function stateEntries(dice: Dice, kb: number, domain: string): string {
  const entry = (): string =>
    JSON.stringify({
      id: 1_000_000 + dice.below(9_000_000),
      title: title(dice, 3),
      url: `https://${domain}/${words(dice, 3, '-')}`,
      image: { src: `https://cdn.${domain}/media/${dice.token(12)}.jpg`, width: 800, height: 600 },
      summary: `<p class="lead">${words(dice, dice.below(14))}</p>`,
      ...(dice.below(4) === 0 && { price: dice.below(90_000) / 100, currency: 'GBP' }),
      tags: [words(dice, 1), words(dice, 1)],
      isVisible: dice.below(9) > 0,
      parentId: null,
    })
  return piecesOf(kb, entry).join(',')
}
